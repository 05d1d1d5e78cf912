// Training the members of a blend, and trying them on facts that they have not seen.
#pragma once

#include "common/rules/mining/judge_training.h"
#include "common/rules/rule_model.h"
#include "services/link_prediction/blend/blend.h"

namespace tundish::link_prediction::blend {

using Progress = std::function<void(double done)>;

// The rules that the training facts support: those of `live`, or sampled ones if that is null.
absl::StatusOr<rules::RuleSet> FitRules(const LinkData& data, const rules::RuleModel* live,
                                        const kgtbrn::Run& run, const Progress& progress);

// Of one graph's held-out facts, at most this many are tried.
inline constexpr size_t kMostTrialFacts = 5'000;

// Held-out facts, and two trials for each: its tail's, then its head's.
struct Trials {
  std::vector<Triple> facts;
  std::vector<rules::Trial> trials;
};

// Of the first of `data.valid`, as many as the time allows. The members were trained on `data.train`.
absl::StatusOr<Trials> HoldTrials(const Members& members, const LinkData& data, absl::Time deadline,
                                  const Progress& progress);

// A small graph's training facts, dealt into folds. `data` must outlive it.
class Folds {
 public:
  Folds(const LinkData& data, uint64_t seed);

  // Two, each taught every other fold; or none, if the graph is not of the kind that they help.
  absl::StatusOr<std::vector<PathNetwork>> TrainPathNetworks(bool reads_labels, const kgtbrn::Run& run) const;

  // Tries each fold, as long as there is time, on a network and rules that are fitted to the others, and on
  // the path network of `whole` that was not taught it.
  absl::Status AddTrials(const Members& whole, const kgtbrn::Plan& plan, const rules::RuleModel* live,
                         const kgtbrn::Run& run, const Progress& progress, Trials& all) const;

 private:
  const LinkData& data_;
  std::vector<std::vector<Triple>> folds_;
};

}  // namespace tundish::link_prediction::blend
