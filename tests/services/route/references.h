// The real tables and simulated plants that tests and benchmarks score the method on.
#pragma once

#include "common/client/client.h"
#include "services/route/method/class_tree.h"
#include "services/route/method/fork_model.h"
#include "tools/simulator/finishing_plant.h"

namespace tundish::test {

struct ClassTable {
  // "banknote", "vehicle", "segment", "plates" or "bands". Gaps get their column's median.
  static absl::StatusOr<ClassTable> Read(std::string_view name);

  route::Matrix x;
  std::vector<int> labels;
  int classes = 0;
  // Rows that belong together, and the supplied folds.
  std::vector<int> groups, folds;
};

inline constexpr route::TreeOptions kAsPrinted = {
    .criterion = route::Criterion::kForce, .p_min = 0.95, .k_min = 10};

// Means over the folds.
struct TreeScores {
  double accuracy_pct = 0, leaves = 0;
};
TreeScores ScoreClassTree(const ClassTable& table, const route::TreeOptions& options);

// The annealing fork of a simulated plant.
struct SimulatedFork {
  static absl::StatusOr<SimulatedFork> Make(const simulator::FinishingOptions& options);

  // Points of efficiency that a coil loses on average, against its best route.
  double RegretOf(std::span<const int> routes) const;
  std::vector<int> AdviceOf(const route::ForkModel& model) const;

  route::Choices choices;
  route::Endings endings;
  // [coils, routes]
  route::Matrix truth;
};

// Points of efficiency that the coils of a simulated log lose when a model of it routes them, fork by fork,
// and that they lost under the operators. The best routes are those of one who knows every coil's last
// measurement from the start.
struct Regrets {
  double model = 0, operators = 0;
};
absl::StatusOr<Regrets> RegretsOfLog(const client::Client& service, const std::string& model,
                                     const simulator::Finishing& fresh);

}  // namespace tundish::test
