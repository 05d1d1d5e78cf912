#pragma once

#include <string>
#include <string_view>

#include "common/table/table.h"

namespace tundish {

// RFC 4180 text with a header line. Text that a spreadsheet would run as a formula gets an apostrophe in
// front.
std::string ToCsv(const Table& table);

// Takes that apostrophe off again, so that an export reads back as it was.
std::string_view WithoutFormulaGuard(std::string_view cell);

}  // namespace tundish
