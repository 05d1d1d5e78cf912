#pragma once

#include <absl/container/flat_hash_map.h>

#include "common/jobs/job_service.h"
#include "common/model_registry/model_service.h"
#include "services/reasoning_evaluator/applied_rules.h"
#include "services/reasoning_evaluator/rule_jobs.h"

namespace tundish::reasoning_evaluator {

// tundish.reasoning_evaluator.v1.RuleService, with the job and model services beside it.
class RuleService {
 public:
  explicit RuleService(Workshop& workshop)
      : workshop_(workshop), jobs_(workshop.jobs), models_(workshop.models) {}

  void Mount(server::Handlers& handlers);

  // Empty if the miner answers and takes this service's token.
  std::string MinerProblem() const;

 private:
  // Version 0 is the live one.
  absl::StatusOr<model_registry::LiveModel> VersionOf(const std::string& graph, int version);
  absl::StatusOr<std::shared_ptr<const AppliedRules>> Apply(const std::string& graph, int version,
                                                            int min_revision);

  absl::Status MineRules(const Call& call, const v1::MineRulesRequest& request, const Table& valid,
                         v1::MineRulesResponse& response);
  absl::Status ListRules(const Call& call, const v1::ListRulesRequest& request,
                         v1::ListRulesResponse& response);
  absl::Status SetRule(const Call& call, const v1::SetRuleRequest& request, v1::SetRuleResponse& response);
  absl::Status Predict(const Call& call, const v1::PredictByRulesRequest& request,
                       v1::PredictByRulesResponse& response);
  absl::Status Evaluate(const Call& call, const v1::EvaluateRulesRequest& request, const Table& test,
                        v1::EvaluateRulesResponse& response);
  absl::Status DownloadRules(const Call&, const v1::DownloadRulesRequest& request, server::Send send);
  absl::Status GetMinerState(const Call&, const v1::GetMinerStateRequest&,
                             v1::GetMinerStateResponse& response);

  Workshop& workshop_;
  jobs::JobService jobs_;
  model_registry::ModelService models_;
  std::mutex mutex_;
  // The last that was used: of each graph's live version, and of any other version, which has the key "".
  absl::flat_hash_map<std::string, std::shared_ptr<const AppliedRules>> applied_;
};

}  // namespace tundish::reasoning_evaluator
