#include "services/route/method/split_search.h"

#include <hwy/contrib/sort/vqsort.h>

#include <Eigen/Cholesky>

#include "common/learning/linear.h"
#include "services/route/method/groupings.h"

namespace tundish::route {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMostRows = 2500;

// Some of a node's rows, with the classes that they have numbered from 0.
struct Sample {
  Sample(const Examples& examples, std::span<const int> all) {
    const Rows rows = learning::Take(all, learning::SampleRows(all.size(), kMostRows, all.size()));
    x = examples.x(rows, Eigen::placeholders::all);
    weights.resize(rows.size());
    std::vector<int> numbers(examples.classes, -1);
    int classes = 0;
    for (const int row : rows) {
      int& number = numbers[examples.labels[row]];
      if (number < 0) number = classes++;
      weights[labels.size()] = examples.WeightOf(row);
      labels.push_back(number);
    }
    weights /= weights.mean();
    sizes = VectorXd::Zero(classes);
    for (int row = 0; row < x.rows(); ++row) sizes[labels[row]] += weights[row];
  }

  // [columns, classes]
  MatrixXd CentresOf(const Matrix& values) const {
    MatrixXd sums = MatrixXd::Zero(values.cols(), sizes.size());
    for (int row = 0; row < values.rows(); ++row)
      sums.col(labels[row]) += (weights[row] * values.row(row)).cast<double>();
    return sums * sizes.cwiseInverse().asDiagonal();
  }

  Matrix x;
  std::vector<int> labels;
  Vector weights;
  VectorXd sizes;
};

struct Cut {
  double score = 0;
  double threshold = 0;
};

Split SplitOf(const VectorXd& normal, double threshold) {
  Split split{.threshold = threshold};
  for (int c = 0; c < normal.size(); ++c) {
    if (normal[c] != 0) split.terms.push_back({c, normal[c]});
  }
  return split;
}

class PrintedSearch {
 public:
  explicit PrintedSearch(const Sample& sample) : sample_(sample), x_(sample.x.cast<double>()) {}

  std::optional<Split> Find(Search search) {
    const MatrixXd centres = sample_.CentresOf(sample_.x);
    SearchGroupings(search, sample_.sizes, centres.transpose() * centres, [&](Grouping grouping) {
      const VectorXd contrast = ContrastOf(grouping, sample_.sizes);
      const VectorXd first = centres * (-contrast).cwiseMax(0), second = centres * contrast.cwiseMax(0);
      if (!first.isApprox(second, 1e-7)) return TryBetween(first, second);
      const auto [one, other] = FarthestRows();
      return TryBetween(x_.row(one), x_.row(other));
    });
    return best_;
  }

 private:
  double TryBetween(const VectorXd& from, const VectorXd& to) {
    constexpr int kParts = 20;
    const VectorXd normal = (to - from).normalized(), places = x_ * normal;
    double strongest = 0;
    for (int part = 1; part < kParts; ++part) {
      const double threshold = normal.dot(from + (to - from) * part / kParts);
      VectorXd below = VectorXd::Zero(sample_.sizes.size()), above = below;
      for (int row = 0; row < places.size(); ++row)
        (places[row] > threshold ? above : below)[sample_.labels[row]] += sample_.weights[row];
      const double force = SeparatingForce(below, above);
      strongest = std::max(strongest, force);
      if (force <= best_force_) continue;
      best_force_ = force;
      best_ = SplitOf(normal, threshold);
    }
    return strongest;
  }

  std::pair<int, int> FarthestRows() const {
    std::tuple<double, int, int> farthest;
    for (int one = 0, other = 0; one < x_.rows(); ++one) {
      const double distance = (x_.rowwise() - x_.row(one)).rowwise().squaredNorm().maxCoeff(&other);
      if (distance > std::get<0>(farthest)) farthest = {distance, one, other};
    }
    return {std::get<1>(farthest), std::get<2>(farthest)};
  }

  const Sample& sample_;
  const MatrixXd x_;
  double best_force_ = 0;
  std::optional<Split> best_;
};

class GiniSearch {
 public:
  GiniSearch(const Sample& sample, const TreeOptions& options)
      : sample_(sample),
        options_(options),
        scaling_(learning::Scaling::Of(sample.x)),
        z_(scaling_.Apply(sample.x)),
        keys_(z_.rows()) {}

  std::optional<Split> Find() {
    const Eigen::MatrixXf by_column = z_;
    for (int c = 0; c < z_.cols(); ++c) {
      if (scaling_.factor[c] != 0) Consider(VectorXd::Unit(z_.cols(), c), BestCut(by_column.col(c)));
    }
    if (z_.cols() > 1) TryOblique();
    if (best_.score <= 0) return std::nullopt;
    const VectorXd normal = normal_.cwiseProduct(scaling_.factor.transpose().cast<double>());
    return SplitOf(normal, best_.threshold + normal.dot(scaling_.mean.cast<double>()));
  }

 private:
  void TryOblique() {
    const MatrixXd centres = sample_.CentresOf(z_);
    const MatrixXd scatter = ScatterWithinClasses(centres);
    const MatrixXd whitened = scatter.llt().solve(centres);
    const Eigen::MatrixXf places = z_ * whitened.cast<float>();
    std::pair<double, Grouping> best = {0, 0};
    SearchGroupings(options_.search, sample_.sizes, centres.transpose() * whitened, [&](Grouping grouping) {
      const double score = BestCut(places * ContrastOf(grouping, sample_.sizes).cast<float>()).score;
      best = std::max(best, {score, grouping});
      return score;
    });
    if (best.first <= 0) return;
    const VectorXd contrast = ContrastOf(best.second, sample_.sizes);
    if (options_.most_terms == 0) return Try(whitened * contrast, best.second);
    // Fisher's discriminant on the best two columns, the best three, and so on.
    learning::ForwardSelection selection(scatter.diagonal(), centres * contrast);
    for (int terms = 1; terms <= options_.most_terms && selection.Gain(selection.Best()) > 0; ++terms) {
      selection.Take(selection.Best(), scatter.col(selection.Best()));
      VectorXd normal = VectorXd::Zero(z_.cols());
      normal(selection.taken()) = selection.Coefficients();
      if (terms > 1) Try(normal, best.second);
    }
  }

  MatrixXd ScatterWithinClasses(const MatrixXd& centres) const {
    Matrix spread = z_;
    const Matrix centre_rows = centres.transpose().cast<float>();
    for (int row = 0; row < z_.rows(); ++row)
      spread.row(row) =
          std::sqrt(sample_.weights[row]) * (z_.row(row) - centre_rows.row(sample_.labels[row]));
    learning::NormalEquations sums(z_.cols());
    sums.Add(spread, sample_.weights);
    MatrixXd scatter = sums.xx * ((1 - options_.shrinkage) / z_.rows());
    // Few rows tell little of how columns go together.
    scatter.diagonal().array() += options_.shrinkage + 2.0 / z_.rows();
    return scatter;
  }

  void Try(const VectorXd& normal, Grouping grouping) {
    Consider(normal, BestCut(z_ * normal.cast<float>()));
    // Logistic regression on the same columns heeds the rows near the boundary, as the discriminant does not.
    std::vector<int> columns, sides;
    for (const Split::Term& term : SplitOf(normal, 0).terms) columns.push_back(term.column);
    sides.reserve(z_.rows());
    for (const int label : sample_.labels) sides.push_back(grouping >> label & 1);
    const learning::Logistic fit = learning::FitLogistic(z_(Eigen::placeholders::all, columns), sides, 2,
                                                         {.penalty = 0.5, .most_steps = 15}, sample_.weights);
    VectorXd turned = VectorXd::Zero(z_.cols());
    turned(columns) = (fit.weights.row(1) - fit.weights.row(0)).cast<double>();
    Consider(turned, BestCut(z_ * turned.cast<float>()));
  }

  void Consider(const VectorXd& normal, Cut cut) {
    // Each term fits some noise, and where terms are limited it also has to be read.
    const double cost_of_a_term = 3.0 / z_.rows() + (options_.most_terms > 0 ? 0.01 : 0);
    cut.score /= 1 + cost_of_a_term * (normal.array() != 0).count();
    if (cut.score <= best_.score) return;
    best_ = cut;
    normal_ = normal;
  }

  // The threshold that lowers the Gini impurity most.
  Cut BestCut(const Eigen::Ref<const Vector>& places) {
    const int rows = places.size();
    for (int row = 0; row < rows; ++row) {
      // A float's bits, in the order of its values.
      const auto bits = std::bit_cast<uint32_t>(places[row]);
      keys_[row] = uint64_t{bits ^ (bits >> 31 != 0 ? ~0U : 1U << 31)} << 32 | row;
    }
    hwy::VQSort(keys_.data(), rows, hwy::SortAscending());
    std::array<double, kMaxClasses> below = {};
    const double total = sample_.sizes.sum(), all_squares = sample_.sizes.squaredNorm();
    double size = 0, squares_below = 0, squares_above = all_squares;
    double best = all_squares / total + 1e-6;
    Cut cut;
    for (int i = 0; i + options_.least_leaf_rows < rows; ++i) {
      const uint32_t row = keys_[i], next = keys_[i + 1];
      const int label = sample_.labels[row];
      const double weight = sample_.weights[row];
      squares_below += weight * (2 * below[label] + weight);
      squares_above -= weight * (2 * (sample_.sizes[label] - below[label]) - weight);
      below[label] += weight;
      size += weight;
      const double purity = squares_below * (total - size) + squares_above * size;
      if (purity <= best * size * (total - size) || i + 1 < options_.least_leaf_rows ||
          places[next] - places[row] < 1e-6F)
        continue;
      best = purity / (size * (total - size));
      cut = {best - all_squares / total, (double{places[row]} + places[next]) / 2};
    }
    return cut;
  }

  const Sample& sample_;
  const TreeOptions& options_;
  const learning::Scaling scaling_;
  const Matrix z_;
  std::vector<uint64_t> keys_;
  Cut best_;
  VectorXd normal_;
};

}  // namespace

double SeparatingForce(const VectorXd& below, const VectorXd& above) {
  if (below.sum() == 0 || above.sum() == 0) return 0;
  return (below / below.sum() - above / above.sum()).cwiseAbs().sum();
}

std::optional<Split> FindSplit(const Examples& examples, std::span<const int> rows,
                               const TreeOptions& options) {
  if (rows.empty() || examples.x.cols() == 0) return std::nullopt;
  const Sample sample(examples, rows);
  if (sample.sizes.size() < 2) return std::nullopt;
  return options.criterion == Criterion::kForce ? PrintedSearch(sample).Find(options.search)
                                                : GiniSearch(sample, options).Find();
}

}  // namespace tundish::route
