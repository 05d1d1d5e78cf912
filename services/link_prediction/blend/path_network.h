// A network that passes messages from a query's entity along facts and between like labels, after NBFNet (Zhu
// and others, 2021). It has no parameters for entities, so it works on any graph with the same relations.
// This header does not include LibTorch.
#pragma once

#include <memory>

#include "common/rules/fact_index.h"
#include "services/link_prediction/blend/label_index.h"
#include "services/link_prediction/kgtbrn/kgtbrn.h"

namespace tundish::link_prediction::blend {

// Immutable, so safe to share between threads.
class PathNetwork {
 public:
  // The edges that messages take.
  struct Graph;
  // `labels` may be null.
  static std::shared_ptr<const Graph> GraphOf(const rules::FactIndex& facts, const LabelIndex* labels);

  // Learns to find the `taught` facts, a few of which are hidden from it at each step.
  static absl::StatusOr<PathNetwork> Train(const rules::FactIndex& facts, const LabelIndex* labels,
                                           std::span<const Triple> taught, const kgtbrn::Run& run);
  static absl::StatusOr<PathNetwork> Load(std::string_view bytes, int relations);
  absl::StatusOr<std::string> Save() const;

  // For each entity.
  absl::StatusOr<std::vector<float>> Score(const Graph& graph, const Query& query) const;

 private:
  struct Parameters;

  explicit PathNetwork(std::shared_ptr<const Parameters> parameters) : parameters_(std::move(parameters)) {}

  std::shared_ptr<const Parameters> parameters_;
};

}  // namespace tundish::link_prediction::blend
