#include "common/table_readers/late/module.h"

namespace tundish::table_readers {

extern "C" const Module tundish_readers = {ReadTable, ReadTableFile, ReadTextFile};

}  // namespace tundish::table_readers
