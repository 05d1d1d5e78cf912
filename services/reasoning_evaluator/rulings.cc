#include "services/reasoning_evaluator/rulings.h"

#include "common/base/crypto.h"
#include "common/base/status.h"
#include "common/store/requests.h"

namespace tundish::reasoning_evaluator {
namespace {

using store::Transaction;

// Every answer reads them.
constexpr int kMaxRulings = 1'000;
// A rule's text can be too long for a key.
constexpr std::string_view kMigrations[] = {
    "CREATE TABLE rulings (graph TEXT NOT NULL, sha256 TEXT NOT NULL, text TEXT NOT NULL, "
    "confidence DOUBLE PRECISION NOT NULL, author TEXT NOT NULL, PRIMARY KEY (graph, sha256))"};

}  // namespace

absl::StatusOr<Rulings> Rulings::Open(store::Database& database) {
  RETURN_IF_ERROR(database.Migrate("rulings", kMigrations));
  return Rulings(database);
}

absl::StatusOr<std::vector<Ruling>> Rulings::Of(const std::string& graph) const {
  std::vector<Ruling> rulings;
  RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) {
    return transaction.Query(
        "SELECT text, confidence, author FROM rulings WHERE graph = $1", {graph}, [&](const store::Row& row) {
          rulings.push_back({std::string(row.Text(0)), row.Real(1), std::string(row.Text(2))});
          return absl::OkStatus();
        });
  }));
  std::ranges::sort(rulings, {}, &Ruling::text);
  return rulings;
}

absl::Status Rulings::Set(const Call& call, const std::string& graph, v1::SetRuleResponse& response) const {
  const v1::Rule rule = response.rule();
  const std::string key = Sha256Hex(rule.text());
  return store::WriteOnce(*database_, call, response, [&](Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(
        transaction.Execute("DELETE FROM rulings WHERE graph = $1 AND sha256 = $2", {graph, key}));
    if (rule.state() == v1::RULE_STATE_MINED) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto count,
                     transaction.QueryInt("SELECT COUNT(*) FROM rulings WHERE graph = $1", {graph}));
    if (count >= kMaxRulings)
      return FailedPrecondition(
          "a graph can have at most 1,000 own and switched-off rules; for more, export, edit and import the "
          "set");
    return transaction.Execute("INSERT INTO rulings VALUES ($1, $2, $3, $4, $5)",
                               {graph, key, rule.text(), rule.confidence(), call.caller});
  });
}

}  // namespace tundish::reasoning_evaluator
