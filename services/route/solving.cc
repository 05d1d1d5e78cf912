#include "services/route/solving.h"

#include "common/base/status.h"
#include "services/route/route_model.h"
#include "services/route/rule_text.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

v1::Gain ToProto(const Gain& gain) {
  v1::Gain message;
  message.set_value(gain.value);
  message.set_lower(gain.lower);
  message.set_upper(gain.upper);
  message.set_effective_units(gain.effective_units);
  return message;
}

void Describe(const TrainedFork& trained, const v1::RouteCard& card, v1::Fork& fork) {
  *fork.mutable_gain() = ToProto(trained.gain);
  fork.set_gain_shown(trained.model.gain_is_shown);
  fork.set_share_changed(std::min(1.0, trained.share_changed));
  fork.set_share_with_choice(std::min(1.0, trained.share_with_choice));
  const Policy& policy = trained.model.policy;
  const std::vector<Feature> features = TreeFeatures(fork, policy.on_classes);
  for (const ObliqueTree::Node& node : policy.tree.nodes) {
    v1::TreeNode& message = *fork.add_tree();
    message.set_units(node.rows);
    message.set_yes(node.above);
    message.set_no(node.below);
    if (node.is_leaf()) {
      message.set_answer(policy.on_classes ? card.classes(node.label) : fork.routes(node.label).name());
    } else {
      message.set_condition(ConditionText(node.split, true, features));
    }
  }
}

// What the advice at a unit's visit is expected to add.
struct Promise {
  int visit;
  float gain;
};

Endings EndingsOf(const History& history, const Problem& problem,
                  const std::vector<std::vector<Promise>>& promises) {
  Endings endings{.class_count = history.card.classes_size(),
                  .later_gains = Vector::Zero(problem.passages.size())};
  for (const auto [unit, visit] : problem.passages) {
    for (const Promise& promise : promises[unit])
      endings.later_gains[endings.classes.size()] += promise.visit > visit ? promise.gain : 0;
    endings.classes.push_back(history.grades.classes[unit]);
    endings.rejected.push_back(history.grades.rejected[unit]);
  }
  return endings;
}

}  // namespace

absl::StatusOr<Solution> Solve(History& history, std::vector<Problem> problems,
                               absl::FunctionRef<void(double, const v1::Fork&)> progress) {
  const ForkOptions options = OptionsOf(history.card.settings());
  const int units = history.units.size();
  Solution solution{.models = std::vector<ForkModel>(problems.size())};
  std::vector<std::vector<Promise>> promises(units);
  std::vector<double> gains(units);
  std::vector<bool> met_a_fork(units);
  double least_effective_units = INFINITY, noise = 0;
  for (int p = problems.size() - 1; p >= 0; --p) {
    Problem& problem = problems[p];
    progress(1 - (p + 1.0) / problems.size(), problem.fork);
    const Endings endings = EndingsOf(history, problem, promises);
    problem.choices.y += endings.later_gains;
    ASSIGN_OR_RETURN(TrainedFork trained, TrainFork(problem.choices, endings, options));
    Describe(trained, history.card, problem.fork);
    // Each fork's gain supposes the advice at the later ones, so the gains add up.
    for (size_t i = 0; i < problem.passages.size(); ++i) {
      const auto [unit, visit] = problem.passages[i];
      const Comparison& comparison = trained.comparisons[i];
      gains[unit] += comparison.Gain();
      met_a_fork[unit] = true;
      if (!trained.model.gain_is_shown) continue;
      solution.gain_in_use += comparison.Gain();
      promises[unit].push_back(
          {visit, static_cast<float>(comparison.expected_if_advised - comparison.expected_as_taken)});
    }
    least_effective_units = std::min(least_effective_units, trained.gain.effective_units);
    noise += NoiseIn(trained.comparisons);
    solution.models[p] = std::move(trained.model);
  }
  for (Problem& problem : problems) *history.card.add_forks() = std::move(problem.fork);
  Rows counted;
  for (int unit = 0; unit < units; ++unit) {
    if (met_a_fork[unit]) counted.push_back(unit);
  }
  Gain whole = MeanGain(learning::Take(gains, counted), learning::Take(history.groups, counted), noise);
  whole.effective_units = least_effective_units;
  *history.card.mutable_gain() = ToProto(whole);
  solution.gain_in_use /= counted.size();
  return solution;
}

}  // namespace tundish::route
