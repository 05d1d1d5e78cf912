// Mining and evaluation as jobs. A job's spec is its request, with the whole table, and with the graph
// revision (in min_revision) or the model version that the call found.
#pragma once

#include "common/jobs/worker.h"
#include "common/links/validation.h"
#include "common/model_registry/live_models.h"
#include "common/snapshot/follower.h"
#include "services/reasoning_evaluator/mining.h"
#include "services/reasoning_evaluator/rulings.h"

namespace tundish::reasoning_evaluator {

inline constexpr std::string_view kMineJob = "mine";
inline constexpr std::string_view kEvaluateJob = "evaluate";

// All that the service and its jobs work with. Safe to share between threads.
struct Workshop {
  snapshot::Follower graphs;
  client::Client miner;
  jobs::JobStore jobs;
  model_registry::LiveModels models;

  Rulings rulings;
};

// Of a text that is imported. An error names its line. Rules that name what the data lacks are counted in
// `note`.
absl::StatusOr<GivenRules> ReadGivenRules(std::string_view text, const links::LinkData& data,
                                          std::string& note);

// Mined rules in the numbers of `data`, with the graph's own rules and without those that are switched off.
absl::StatusOr<rules::RuleSet> RulesInUse(const Workshop& workshop, const std::string& graph,
                                          rules::RuleSet mined, const links::LinkData& data);

// `workshop` must outlive the runners.
jobs::Runners RuleJobRunners(const Workshop& workshop);

}  // namespace tundish::reasoning_evaluator
