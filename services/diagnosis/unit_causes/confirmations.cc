#include "services/diagnosis/unit_causes/confirmations.h"

#include "common/base/status.h"
#include "common/base/time.h"

namespace tundish::diagnosis {
namespace {

constexpr std::string_view kMigrations[] = {R"(
  CREATE TABLE unit_causes (graph TEXT NOT NULL, defect TEXT NOT NULL, unit TEXT NOT NULL, stamp BIGINT NOT NULL,
                            author TEXT NOT NULL, time_ms BIGINT NOT NULL, confirmed BYTEA NOT NULL,
                            PRIMARY KEY (graph, defect, unit));
  CREATE INDEX unit_causes_by_stamp ON unit_causes (graph, defect, stamp);
  CREATE TABLE unit_cause_stamps (graph TEXT NOT NULL, defect TEXT NOT NULL, stamp BIGINT NOT NULL,
                                  PRIMARY KEY (graph, defect)) WITHOUT ROWID;
)"};

}  // namespace

absl::Status MigrateConfirmations(store::Database& database) {
  return database.Migrate("unit_causes", kMigrations);
}

absl::StatusOr<int64_t> Confirmations::NextStamp() {
  ASSIGN_OR_RETURN(
      const auto stamp,
      transaction_.QueryInt("INSERT INTO unit_cause_stamps VALUES ($1, $2, 1) ON CONFLICT (graph, defect) "
                            "DO UPDATE SET stamp = unit_cause_stamps.stamp + 1 RETURNING stamp",
                            {graph_, defect_}));
  return stamp.value_or(0);
}

absl::Status Confirmations::Put(const Call& call, const v1::DefectCase& confirmed) {
  ASSIGN_OR_RETURN(const int64_t stamp, NextStamp());
  return transaction_.Execute(
      "INSERT INTO unit_causes VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (graph, defect, unit) "
      "DO UPDATE SET stamp = $4, author = $5, time_ms = $6, confirmed = $7",
      {graph_, defect_, confirmed.unit(), stamp, call.caller, NowMs(),
       store::Bytes{confirmed.SerializeAsString()}});
}

absl::Status Confirmations::Withdraw(std::string_view unit) {
  ASSIGN_OR_RETURN(
      const auto stamp,
      transaction_.QueryInt(
          "DELETE FROM unit_causes WHERE graph = $1 AND defect = $2 AND unit = $3 RETURNING stamp",
          {graph_, defect_, unit}));
  if (stamp) return NextStamp().status();
  return absl::NotFoundError(
      absl::StrCat("no cause of ", Quoted(defect_), " is confirmed for ", Quoted(unit)));
}

absl::StatusOr<int64_t> Confirmations::Stamp() {
  ASSIGN_OR_RETURN(
      const auto stamp,
      transaction_.QueryInt("SELECT stamp FROM unit_cause_stamps WHERE graph = $1 AND defect = $2",
                            {graph_, defect_}));
  return stamp.value_or(0);
}

absl::StatusOr<std::vector<v1::DefectCase>> Confirmations::Latest() {
  std::vector<v1::DefectCase> cases;
  RETURN_IF_ERROR(transaction_.Query(
      "SELECT confirmed FROM unit_causes WHERE graph = $1 AND defect = $2 ORDER BY stamp DESC LIMIT 2000",
      {graph_, defect_}, [&](const store::Row& row) { return row.Parse(0, cases.emplace_back()); }));
  return cases;
}

absl::Status Confirmations::Find(std::string_view unit, v1::CauseRanking& ranking) {
  return transaction_.Query(
      "SELECT confirmed, author, time_ms FROM unit_causes WHERE graph = $1 AND defect = $2 AND unit = $3",
      {graph_, defect_, unit}, [&](const store::Row& row) {
        v1::DefectCase confirmed;
        RETURN_IF_ERROR(row.Parse(0, confirmed));
        v1::CauseConfirmation& confirmation = *ranking.mutable_confirmation();
        confirmation.set_cause(confirmed.cause());
        confirmation.set_author(row.Text(1));
        *confirmation.mutable_time() = TimestampFromMs(row.Int(2));
        return absl::OkStatus();
      });
}

}  // namespace tundish::diagnosis
