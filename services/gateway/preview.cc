#include "services/gateway/preview.h"

#include <nlohmann/json.hpp>

#include "common/base/text.h"
#include "common/table/header.h"

namespace tundish::gateway {
namespace {

constexpr int kRows = 10;
constexpr int kMaxCellBytes = 200;

}  // namespace

std::string PreviewJson(const Table& table) {
  using Json = nlohmann::json;
  const Header header = ReadHeader(table);
  Json preview = {{"totalRows", table.rows()}, {"columns", header.names}, {"rows", Json::array()}};
  if (header.row && *header.row < table.rows()) preview["headerRow"] = table.source_row(*header.row);
  for (int row = 0; row < std::min(kRows, table.rows()); ++row) {
    Json cells = Json::array();
    for (int c = 0; c < table.width(); ++c) cells.push_back(Abbreviated(table.Cell(row, c), kMaxCellBytes));
    preview["rows"].push_back({{"sourceRow", table.source_row(row)}, {"cells", std::move(cells)}});
  }
  return preview.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace tundish::gateway
