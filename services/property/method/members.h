// The models whose predictions are blended: the networks, then any forests.
#pragma once

#include "common/learning/forest.h"
#include "services/property/method/gcn/networks.h"
#include "services/property/method/target_data.h"

namespace tundish::property {

inline constexpr std::array<std::string_view, 3> kMemberNames = {"gcn", "lightgbm", "extra trees"};

struct Members {
  static absl::StatusOr<Members> Load(const saved::Target& target, int features, int clusters);
  void Save(saved::Target& target) const;

  // From features to [rows, members], on the learned scale.
  Matrix Predict(Matrix x, std::span<const int> clusters) const;

  Categories categories;
  // The features that are the networks' nodes.
  std::vector<int> columns;
  gcn::Networks networks;
  std::vector<learning::Forest> forests;
};

}  // namespace tundish::property
