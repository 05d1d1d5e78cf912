#include "services/property/method/members.h"

#include "common/base/status.h"

namespace tundish::property {
namespace {

constexpr int kMostBases = 1000;

absl::StatusOr<gcn::Floats> Read(const saved::Networks::Array& array, int size) {
  if (array.values_size() != size) return absl::DataLossError("a network's array has the wrong size");
  return gcn::Floats(array.values().begin(), array.values().end());
}

void Write(const gcn::Floats& values, saved::Networks::Array* array) {
  array->mutable_values()->Assign(values.begin(), values.end());
}

}  // namespace

absl::StatusOr<Members> Members::Load(const saved::Target& target, int features, int clusters) {
  const saved::Networks& networks = target.networks();
  const auto is_feature = [&](int column) { return column >= 0 && column < features; };
  const auto is_sound = [&](const saved::Category& category) {
    return is_feature(category.column()) && !category.values().empty();
  };
  if (networks.columns().empty() || networks.columns_size() > features ||
      !std::ranges::all_of(networks.columns(), is_feature) ||
      !std::ranges::all_of(target.categories(), is_sound) || networks.bases() < 1 ||
      networks.bases() > kMostBases || networks.adjacencies_size() != clusters ||
      networks.weights().empty() || networks.weights_size() % clusters != 0) {
    return absl::DataLossError("the networks do not fit the inputs and clusters");
  }
  const gcn::Layout layout(networks.columns_size(), networks.bases());
  Members members{target.categories(), {networks.columns().begin(), networks.columns().end()}, {{layout}}};
  gcn::Design& design = members.networks.design;
  ASSIGN_OR_RETURN(design.ramps, Read(networks.ramps(), 4 * layout.bases * layout.width));
  for (const auto& array : networks.adjacencies()) {
    ASSIGN_OR_RETURN(design.adjacencies.emplace_back(), Read(array, layout.nodes * layout.width));
  }
  for (const auto& array : networks.weights()) {
    ASSIGN_OR_RETURN(members.networks.weights.emplace_back(), Read(array, layout.size));
  }
  for (const std::string& bytes : target.forests()) {
    ASSIGN_OR_RETURN(members.forests.emplace_back(), learning::Forest::Load(bytes, features));
  }
  return members;
}

void Members::Save(saved::Target& target) const {
  *target.mutable_categories() = categories;
  saved::Networks& saved = *target.mutable_networks();
  saved.mutable_columns()->Assign(columns.begin(), columns.end());
  saved.set_bases(networks.design.layout.bases);
  Write(networks.design.ramps, saved.mutable_ramps());
  for (const gcn::Floats& adjacency : networks.design.adjacencies) Write(adjacency, saved.add_adjacencies());
  for (const gcn::Floats& weights : networks.weights) Write(weights, saved.add_weights());
  for (const learning::Forest& forest : forests) target.add_forests(forest.Save());
}

Matrix Members::Predict(Matrix x, std::span<const int> clusters) const {
  EncodeCategories(categories, x);
  Matrix predicted(x.rows(), 1 + forests.size());
  predicted.col(0) = networks.Predict(x(Eigen::placeholders::all, columns), clusters);
  for (int i = 0; i < forests.size(); ++i) predicted.col(1 + i) = forests[i].Predict(x);
  return predicted;
}

}  // namespace tundish::property
