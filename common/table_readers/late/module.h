#pragma once

#include "common/table_readers/read_table.h"

namespace tundish::table_readers {

// What the module exports, as `tundish_readers`.
struct Module {
  decltype(&ReadTable) read_table;
  decltype(&ReadTableFile) read_table_file;
  decltype(&ReadTextFile) read_text_file;
};

}  // namespace tundish::table_readers
