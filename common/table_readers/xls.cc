#include <absl/cleanup/cleanup.h>
#include <freexl.h>

#include "common/base/files.h"
#include "common/base/status.h"
#include "common/table_readers/formats.h"
#include "common/table_readers/grid.h"

namespace tundish::table_readers {
namespace {

absl::Status Check(int code) {
  if (code == FREEXL_OK) return absl::OkStatus();
  return InvalidArgument("it is damaged, has a password or is not a workbook (FreeXL error ", code,
                         "); save it as .xlsx or CSV, without a password");
}

absl::StatusOr<Table> ReadSheet(const void* workbook, int index, std::string_view name) {
  unsigned int rows = 0;
  uint16_t columns = 0;
  RETURN_IF_ERROR(Check(freexl_select_active_worksheet(workbook, index)));
  RETURN_IF_ERROR(Check(freexl_worksheet_dimensions(workbook, &rows, &columns)));
  Grid grid;
  for (unsigned int row = 0; row < rows; ++row) {
    for (uint16_t column = 0; column < columns; ++column) {
      FreeXL_CellValue cell;
      RETURN_IF_ERROR(Check(freexl_get_cell_value(workbook, row, column, &cell)));
      if (cell.type == FREEXL_CELL_INT || cell.type == FREEXL_CELL_DOUBLE) {
        RETURN_IF_ERROR(grid.AddNumber(
            row + 1, column, cell.type == FREEXL_CELL_INT ? cell.value.int_value : cell.value.double_value));
      } else if (cell.type != FREEXL_CELL_NULL) {
        RETURN_IF_ERROR(grid.AddText(row + 1, column, absl::NullSafeStringView(cell.value.text_value)));
      }
    }
  }
  return std::move(grid).Finish(name);
}

}  // namespace

absl::StatusOr<Table> ReadXls(std::string_view name, std::string_view bytes, std::string_view sheet) {
  // FreeXL reads only from a path.
  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Make());
  const std::filesystem::path path = folder.path() / "workbook.xls";
  RETURN_IF_ERROR(WritePrivateFile(path, bytes));
  const void* workbook = nullptr;
  const absl::Cleanup closer = [&] { freexl_close(workbook); };
  RETURN_IF_ERROR(Check(freexl_open(path.c_str(), &workbook)));
  unsigned int protection = 0;
  unsigned int count = 0;
  RETURN_IF_ERROR(Check(freexl_get_info(workbook, FREEXL_BIFF_PASSWORD, &protection)));
  RETURN_IF_ERROR(Check(freexl_get_info(workbook, FREEXL_BIFF_SHEET_COUNT, &count)));
  if (protection == FREEXL_BIFF_OBFUSCATED || count == 0) return Check(FREEXL_INVALID_HANDLE);
  std::vector<SheetName> sheets;
  for (unsigned int i = 0; i < count; ++i) {
    const char* title = nullptr;
    RETURN_IF_ERROR(Check(freexl_get_worksheet_name(workbook, i, &title)));
    sheets.push_back({std::string(absl::NullSafeStringView(title))});
  }
  return ChooseSheet(sheets, sheet, [&](int index) { return ReadSheet(workbook, index, name); });
}

}  // namespace tundish::table_readers
