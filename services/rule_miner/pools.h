// The rules that each contributor of each pool sent last.
#pragma once

#include <string>
#include <vector>

#include "common/base/call.h"
#include "common/store/database.h"
#include "tundish/rule_miner/v1/rule_miner.pb.h"

namespace tundish::rule_miner {

// A pool's rules, in one numbering of relations that starts with the caller's own.
struct PoolRules {
  std::vector<v1::ChainRule> rules;
  int relations = 0;
  int contributors = 0;
};

// Cheap to copy and safe to share between threads.
class Pools {
 public:
  static absl::StatusOr<Pools> Open(store::Database& database);

  // Stores the request's rules, once for each request, and returns them with those of the pool's other
  // contributors that bear on its relations. `pool` is "" for the contributor alone.
  absl::StatusOr<PoolRules> Contribute(const Call& call, const std::string& pool,
                                       const v1::ExchangeRulesRequest& request) const;

 private:
  explicit Pools(store::Database& database) : database_(&database) {}

  store::Database* database_;
};

}  // namespace tundish::rule_miner
