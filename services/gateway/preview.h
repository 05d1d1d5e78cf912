#pragma once

#include <string>

#include "common/table/table.h"

namespace tundish::gateway {

// A file's first rows as JSON, so that a user sees how it was decoded: {"totalRows", "columns", "headerRow",
// "rows": [{"sourceRow", "cells"}]}. "columns" are the names that a sheet with a header would have.
std::string PreviewJson(const Table& table);

}  // namespace tundish::gateway
