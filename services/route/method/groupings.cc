#include "services/route/method/groupings.h"

namespace tundish::route {
namespace {

// Up to here an exhaustive search is about as quick as a greedy one.
constexpr int kMostClassesByDefault = 6;
// Beyond, every search is greedy.
constexpr int kMostClassesForAll = 16;

std::pair<double, double> GroupSizes(Grouping grouping, const Eigen::VectorXd& sizes) {
  double second = 0;
  for (int c = 0; c < sizes.size(); ++c) second += (grouping >> c & 1) != 0 ? sizes[c] : 0;
  return {sizes.sum() - second, second};
}

// The last class stays in the first group, since the groups' order means nothing.
Grouping BestOfAll(int classes, absl::FunctionRef<double(Grouping)> score) {
  std::pair<double, Grouping> best = {-INFINITY, 1};
  for (Grouping grouping = 1; grouping < 1U << (classes - 1); ++grouping)
    best = std::max(best, {score(grouping), grouping});
  return best.second;
}

void MoveClassesOneByOne(int classes, absl::FunctionRef<double(Grouping)> score) {
  for (Grouping moved = 0; std::popcount(moved) < classes - 1;) {
    std::pair<double, Grouping> best = {-INFINITY, 0};
    for (Grouping bit = 1; bit < 1U << classes; bit <<= 1) {
      if ((moved & bit) == 0) best = std::max(best, {score(moved | bit), moved | bit});
    }
    moved = best.second;
  }
}

}  // namespace

Eigen::VectorXd ContrastOf(Grouping grouping, const Eigen::VectorXd& sizes) {
  const auto [first, second] = GroupSizes(grouping, sizes);
  Eigen::VectorXd contrast(sizes.size());
  for (int c = 0; c < sizes.size(); ++c)
    contrast[c] = (grouping >> c & 1) != 0 ? sizes[c] / second : -sizes[c] / first;
  return contrast;
}

void SearchGroupings(Search search, const Eigen::VectorXd& sizes, const Eigen::MatrixXd& products,
                     absl::FunctionRef<double(Grouping)> score) {
  const int classes = sizes.size();
  if (search == Search::kGreedy ||
      classes > (search == Search::kAutomatic ? kMostClassesByDefault : kMostClassesForAll)) {
    MoveClassesOneByOne(classes, score);
  } else if (search == Search::kPairSum) {
    // The differences of all pairs of rows across the groups sum to the centres' difference times both sizes.
    score(BestOfAll(classes, [&](Grouping grouping) {
      const auto [first, second] = GroupSizes(grouping, sizes);
      const Eigen::VectorXd sum = first * second * ContrastOf(grouping, sizes);
      return sum.dot(products * sum);
    }));
  } else {
    BestOfAll(classes, score);
  }
}

}  // namespace tundish::route
