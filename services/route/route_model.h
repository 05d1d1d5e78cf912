#pragma once

#include "common/datasets/stores.h"
#include "services/route/fork_inputs.h"
#include "services/route/method/fork_model.h"
#include "services/route/plant.h"

namespace tundish::route {

// All that answering needs. Immutable.
struct RouteModel : datasets::LearntModel {
  // Where an input comes from.
  struct Source {
    // Its column's place in the card, or -1 for the path.
    int column = -1;
    int aggregate = Names::kNone;
  };
  struct Fork {
    // Its place in the card.
    int index = 0;
    ForkEncoder encoder;
    ForkModel model;
    // The aggregate of each route.
    std::vector<int> routes;
    std::vector<Source> sources;
    // For each node of the tree.
    std::vector<std::string> rules;
  };

  // The model for units that come to an aggregate by a path. Null if it is no fork.
  const Fork* ForkAt(int aggregate, std::string_view path) const;

  v1::RouteCard card;
  Plant plant;
  std::vector<Fork> forks;
  // For each aggregate, the places of its forks.
  std::vector<std::vector<int>> forks_at;
};

// The columns of a fork's tree.
std::vector<Feature> TreeFeatures(const v1::Fork& fork, bool on_classes);

// `models` has one for each of the card's forks.
std::string SaveRouteModel(const v1::RouteCard& card, std::span<const ForkModel> models,
                           const datasets::stored::Learnt& learnt);

absl::StatusOr<std::shared_ptr<const RouteModel>> LoadRouteModel(std::string_view bytes);

}  // namespace tundish::route
