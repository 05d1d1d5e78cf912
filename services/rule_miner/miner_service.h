#pragma once

#include "common/server/server.h"
#include "services/rule_miner/pools.h"

namespace tundish::rule_miner {

// tundish.rule_miner.v1.RuleMinerService.
class MinerService {
 public:
  explicit MinerService(Pools pools) : pools_(pools) {}

  void Mount(server::Handlers& handlers) { handlers.Add(this, &MinerService::ExchangeRules); }

  absl::Status ExchangeRules(const Call& call, const v1::ExchangeRulesRequest& request,
                             v1::ExchangeRulesResponse& response);

 private:
  const Pools pools_;
};

}  // namespace tundish::rule_miner
