#include "services/property/method/target_data.h"

namespace tundish::property {
namespace {

// Results that span more than this are not a strength or a hardness, and their logarithm would stress the
// least.
constexpr float kWidestLogarithmicRatio = 1000;
// With fewer groups, a word's mean would hand its rows their own results.
constexpr int kLeastLevelGroups = 5;

saved::TargetScale FitScale(const Vector& y) {
  saved::TargetScale scale;
  scale.set_logarithmic(y.minCoeff() > 0 && y.maxCoeff() < kWidestLogarithmicRatio * y.minCoeff());
  Eigen::ArrayXd values = y.cast<double>();
  if (scale.logarithmic()) values = values.log();
  scale.set_centre(values.mean());
  scale.set_scale(y.minCoeff() < y.maxCoeff() ? std::sqrt((values - values.mean()).square().mean()) : 1e-6);
  return scale;
}

}  // namespace

double ToLearned(const saved::TargetScale& scale, double value) {
  return ((scale.logarithmic() ? std::log(std::max(value, 0.0)) : value) - scale.centre()) / scale.scale();
}

float FromLearned(const saved::TargetScale& scale, double learned) {
  constexpr double kMost = std::numeric_limits<float>::max();
  const double value = scale.centre() + scale.scale() * learned;
  return std::clamp(scale.logarithmic() ? std::exp(value) : value, -kMost, kMost);
}

Vector FromLearned(const saved::TargetScale& scale, const Vector& learned) {
  return learned.unaryExpr([&](float value) { return FromLearned(scale, value); });
}

double SlopeAt(const saved::TargetScale& scale, double value) {
  return scale.scale() * (scale.logarithmic() ? value : 1);
}

void EncodeCategories(const Categories& categories, Matrix& x) {
  for (const saved::Category& category : categories) {
    for (float& value : x.col(category.column()))
      value =
          category.values(value >= 0 && value + 1 < category.values_size() ? static_cast<int>(value) + 1 : 0);
  }
}

TargetData::TargetData(const Coils& coils, int target, uint32_t seed) : coils(coils), target(target) {
  for (int row = 0; row < coils.x.rows(); ++row) {
    if (std::isfinite(coils.set.y(row, target))) rows.push_back(row);
  }
  folds = learning::GroupFolds(learning::Take(coils.set.groups, rows), kFolds, seed);
  if (!rows.empty()) scale = FitScale(Measured(rows));
}

learning::Split TargetData::SplitAt(int fold) const {
  const learning::Split places = learning::HoldOut(folds, fold);
  return {learning::Take(rows, places.train), learning::Take(rows, places.held_out)};
}

Categories TargetData::FitCategories(const Rows& seen) const {
  struct Level {
    double sum = 0;
    int rows = 0;
    absl::flat_hash_set<int> groups;
  };
  Categories categories;
  for (int column = 0; column < coils.features.size(); ++column) {
    if (coils.features[column].kind != InputKind::kCategory) continue;
    std::vector<Level> levels(coils.features[column].levels);
    for (const int row : seen) {
      const int code = coils.x(row, column);
      if (code < 0 || code >= levels.size()) continue;
      Level& level = levels[code];
      level.sum += ToLearned(scale, coils.set.y(row, target));
      ++level.rows;
      if (level.groups.size() < kLeastLevelGroups) level.groups.insert(coils.set.groups[row]);
    }
    saved::Category& category = *categories.Add();
    category.set_column(column);
    category.add_values(0);
    for (const Level& level : levels)
      category.add_values(
          level.groups.size() < kLeastLevelGroups ? 0 : level.sum / (level.rows + kLeastLevelGroups));
  }
  return categories;
}

gcn::Examples TargetData::ExamplesOf(const Rows& these, const Categories& categories) const {
  gcn::Examples examples{coils.x(these, Eigen::placeholders::all), Measured(these),
                         learning::Take(coils.clusters, these)};
  EncodeCategories(categories, examples.x);
  for (float& y : examples.y) y = ToLearned(scale, y);
  return examples;
}

}  // namespace tundish::property
