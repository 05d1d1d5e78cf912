#include "services/graph/units/unit_import.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/store/requests.h"
#include "services/graph/units/sheet_columns.h"
#include "services/graph/units/unit_sheet.h"
#include "services/graph/units/unit_writer.h"

namespace tundish::graph::units {
namespace {

constexpr int kRowsAtOnce = 2000;
constexpr int kExampleRows = 5;

using Changes = absl::flat_hash_map<std::string, Change>;

// A row that contradicts the store gets a problem, and the others go on.
absl::Status Write(store::Transaction& transaction, std::vector<UnitSheet::Row>& rows, Changes& changes) {
  UnitWriter writer(transaction);
  Ids ids;
  for (const UnitSheet::Row& row : rows) {
    for (const Unit& report : row.reports) AddIdsOf(report, ids);
  }
  RETURN_IF_ERROR(writer.Fetch(ids));
  for (UnitSheet::Row& row : rows) {
    absl::Status status;
    for (size_t i = 0; i < row.reports.size() && status.ok(); ++i) status = writer.Add(row.reports[i]);
    if (!status.ok() && !absl::IsInvalidArgument(status)) return status;
    if (!status.ok()) row.problem = status.message();
  }
  return writer.Flush(
      [&](const std::string& id, Change change) { changes[id] = std::max(changes[id], change); });
}

void Note(int source_row, const UnitSheet::Row& row, v1::ImportUnitsResponse& response) {
  if (row.problem.empty()) return;
  response.set_skipped_row_count(response.skipped_row_count() + 1);
  if (response.skipped_rows_size() == kMaxAnswers) return;
  common::v1::RowProblem& problem = *response.add_skipped_rows();
  problem.set_source_row(source_row);
  problem.set_reason(row.problem);
}

}  // namespace

absl::Status Import(store::Database& database, const Call& call, const v1::ImportUnitsRequest& request,
                    const Table& table, v1::ImportUnitsResponse& response) {
  ASSIGN_OR_RETURN(const bool done, store::Replay(database, call, response));
  if (done) return absl::OkStatus();
  // "0.16%" is kept as 0.16, as it was typed.
  ASSIGN_OR_RETURN(const datasets::Frame frame,
                   datasets::Frame::Read(table, [](std::string_view) { return true; }));
  ASSIGN_OR_RETURN(const std::vector<v1::UnitColumnRole> roles, RolesOf(frame, request));
  response.set_rows_read(frame.rows());
  for (size_t c = 0; c < roles.size(); ++c) {
    v1::UnitColumn& column = *response.add_columns();
    column.set_name(frame.columns()[c].name);
    column.set_role(roles[c]);
  }
  const absl::StatusOr<UnitSheet> sheet = UnitSheet::Make(table, frame, roles, request.kind());
  if (!sheet.ok() && !request.check_only()) return WithContext(sheet.status(), table.source());
  if (!sheet.ok()) {
    response.set_objection(sheet.status().message());
    return absl::OkStatus();
  }

  Changes changes;
  for (int begin = 0; begin < frame.rows(); begin += kRowsAtOnce) {
    RETURN_IF_ERROR(call.CheckWanted());
    std::vector<UnitSheet::Row> rows;
    for (int row = begin; row < std::min(begin + kRowsAtOnce, frame.rows()); ++row) {
      rows.push_back(sheet->Read(row));
      if (row < kExampleRows && !rows.back().reports.empty())
        *response.add_examples() = rows.back().reports.back();
    }
    if (!request.check_only())
      RETURN_IF_ERROR(
          database.Write([&](store::Transaction& transaction) { return Write(transaction, rows, changes); }));
    for (int i = 0; i < rows.size(); ++i) Note(frame.source_row(begin + i), rows[i], response);
  }
  if (request.check_only()) return absl::OkStatus();
  if (changes.empty()) {
    return InvalidArgument(table.source(), ": no row could be taken. Row ",
                           response.skipped_rows(0).source_row(), ": ", response.skipped_rows(0).reason());
  }
  for (const auto& [id, change] : changes) Count(change, *response.mutable_changes());
  return store::WriteOnce(database, call, response, [](store::Transaction&) { return absl::OkStatus(); });
}

}  // namespace tundish::graph::units
