// Choosing, on validation, the networks' inputs and each cluster's graph.
#pragma once

#include "common/learning/parallel.h"
#include "services/property/method/gcn/networks.h"
#include "services/property/method/ranking.h"
#include "tundish/property/v1/card.pb.h"

namespace tundish::property {

using TaskRunner = std::function<absl::Status(std::span<const learning::Task>)>;

struct Selection {
  // The features that are nodes, ascending.
  std::vector<int> columns;
  // For each cluster.
  std::vector<gcn::Graph> graphs;
  std::vector<v1::FeatureGraph> reports;
};

absl::StatusOr<Selection> SelectNetwork(const TargetData& data, const Validation& validation,
                                        const Ranking& ranking, uint32_t seed, const TaskRunner& run);

gcn::Examples OnlyColumns(const gcn::Examples& examples, const std::vector<int>& columns);

}  // namespace tundish::property
