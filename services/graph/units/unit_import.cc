#include "services/graph/units/unit_import.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/store/requests.h"
#include "services/graph/units/sheet_columns.h"
#include "services/graph/units/unit_sheet.h"
#include "services/graph/units/unit_writer.h"

namespace tundish::graph::units {
namespace {

// Other writes wait for an import, so this bounds their wait.
constexpr int kMaxImportRows = 250'000;
// For memory only: all go into one transaction.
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

// Reports on every row, and writes it if there is a transaction.
absl::Status TakeRows(store::Transaction* transaction, const Call& call, const datasets::Frame& frame,
                      const UnitSheet& sheet, v1::ImportUnitsResponse& response) {
  Changes changes;
  for (int begin = 0; begin < frame.rows(); begin += kRowsAtOnce) {
    RETURN_IF_ERROR(call.CheckWanted());
    std::vector<UnitSheet::Row> rows;
    for (int row = begin; row < std::min(begin + kRowsAtOnce, frame.rows()); ++row) {
      rows.push_back(sheet.Read(row));
      if (row < kExampleRows && !rows.back().reports.empty())
        *response.add_examples() = rows.back().reports.back();
    }
    if (transaction != nullptr) RETURN_IF_ERROR(Write(*transaction, rows, changes));
    for (int i = 0; i < rows.size(); ++i) Note(frame.source_row(begin + i), rows[i], response);
  }
  if (transaction != nullptr && changes.empty()) {
    return InvalidArgument(frame.source(), ": no row could be taken. Row ",
                           response.skipped_rows(0).source_row(), ": ", response.skipped_rows(0).reason());
  }
  for (const auto& [id, change] : changes) Count(change, *response.mutable_changes());
  return absl::OkStatus();
}

}  // namespace

absl::Status Import(store::Database& database, const Call& call, const v1::ImportUnitsRequest& request,
                    const Table& table, v1::ImportUnitsResponse& response) {
  ASSIGN_OR_RETURN(const bool done, store::Replay(database, call, response));
  if (done) return absl::OkStatus();
  ASSIGN_OR_RETURN(const datasets::Frame frame, datasets::Frame::Read(table, datasets::AlwaysInPercent));
  if (frame.rows() > kMaxImportRows) {
    return InvalidArgument(table.source(), " has ", frame.rows(),
                           " rows, and an import of units takes at most 250,000; split it");
  }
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
  if (request.check_only()) return TakeRows(nullptr, call, frame, *sheet, response);
  return store::WriteOnce(database, call, response, [&](store::Transaction& transaction) {
    return TakeRows(&transaction, call, frame, *sheet, response);
  });
}

}  // namespace tundish::graph::units
