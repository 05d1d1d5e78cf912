#include "services/rule_miner/pools.h"

#include <absl/container/flat_hash_map.h>

#include "common/base/status.h"
#include "common/base/time.h"
#include "common/store/requests.h"

namespace tundish::rule_miner {
namespace {

using store::Transaction;

// The latest of a pool's others that are learnt from, and the relations that they may bring.
constexpr int64_t kMostOthers = 50;
constexpr int kMostRelations = 10'000;
// A body is an ExchangeRulesRequest with only its relations and rules.
constexpr std::string_view kMigrations[] = {
    "CREATE TABLE contributions (pool TEXT NOT NULL, caller TEXT NOT NULL, contributor TEXT NOT NULL, "
    "time_ms BIGINT NOT NULL, body BYTEA NOT NULL, PRIMARY KEY (pool, caller, contributor))"};

// Adds those of another's rules that conclude one of the first `own` relations.
void Join(const v1::ExchangeRulesRequest& other, int own, absl::flat_hash_map<std::string, int>& places,
          std::vector<v1::ChainRule>& rules) {
  for (v1::ChainRule rule : other.rules()) {
    const auto head = places.find(other.relations(rule.head()));
    if (head == places.end() || head->second >= own || places.size() > kMostRelations) continue;
    rule.set_head(head->second);
    for (int32_t& step : *rule.mutable_body())
      step = 2 * places.try_emplace(other.relations(step / 2), places.size()).first->second + step % 2;
    rules.push_back(std::move(rule));
  }
}

}  // namespace

absl::StatusOr<Pools> Pools::Open(store::Database& database) {
  RETURN_IF_ERROR(database.Migrate("pools", kMigrations));
  return Pools(database);
}

absl::StatusOr<PoolRules> Pools::Contribute(const Call& call, const std::string& pool,
                                            const v1::ExchangeRulesRequest& request) const {
  v1::ExchangeRulesRequest own;
  *own.mutable_relations() = request.relations();
  *own.mutable_rules() = request.rules();
  const std::string body = own.SerializeAsString();
  v1::ExchangeRulesResponse nothing;
  RETURN_IF_ERROR(store::WriteOnce(*database_, call, nothing, [&](Transaction& transaction) {
    return transaction.Execute(
        "INSERT INTO contributions VALUES ($1, $2, $3, $4, $5) ON CONFLICT (pool, caller, contributor) DO "
        "UPDATE SET time_ms = $4, body = $5",
        {pool, call.caller, request.contributor(), NowMs(), store::Bytes{body}});
  }));
  std::vector<std::string> others;
  if (!pool.empty()) {
    RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) {
      return transaction.Query(
          "SELECT body FROM contributions WHERE pool = $1 AND NOT (caller = $2 AND contributor = $3) ORDER "
          "BY time_ms DESC LIMIT $4",
          {pool, call.caller, request.contributor(), kMostOthers}, [&](const store::Row& row) {
            others.push_back(row.Blob(0));
            return absl::OkStatus();
          });
    }));
  }
  // So that the order in which they came changes nothing.
  std::ranges::sort(others);
  PoolRules joined{.rules = {request.rules().begin(), request.rules().end()},
                   .contributors = static_cast<int>(others.size()) + 1};
  absl::flat_hash_map<std::string, int> places;
  for (const std::string& relation : request.relations()) places.emplace(relation, places.size());
  for (const std::string& bytes : others) {
    v1::ExchangeRulesRequest other;
    if (!other.ParseFromString(bytes)) return absl::DataLossError("a contribution to the pool is damaged");
    Join(other, request.relations_size(), places, joined.rules);
  }
  joined.relations = places.size();
  return joined;
}

}  // namespace tundish::rule_miner
