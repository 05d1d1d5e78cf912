#include "services/diagnosis/cases/tan.h"

#include <algorithm>
#include <numeric>

namespace tundish::diagnosis {
namespace {

constexpr int kMostSigns = 256;
constexpr int kReadingBins = 8;
constexpr int kMostStructureCases = 10'000;
// Added to each count of a sign alone; and the cases that this table then counts as, given the parent too.
constexpr double kPseudoCount = 0.2, kShrinkCases = 5;

int BinOf(float value, std::span<const float> edges) {
  return std::isnan(value) ? -1 : std::ranges::lower_bound(edges, value) - edges.begin();
}

struct Binned {
  int sign = 0;
  std::vector<float> edges;
  std::vector<int16_t> bins;

  int count() const { return edges.size() + 1; }
};

Binned Bin(const CaseSet& cases, int sign) {
  Binned binned{sign};
  for (int state = 1; state < cases.signs[sign].states; ++state) binned.edges.push_back(state - 0.5F);
  if (cases.signs[sign].states == 0) {
    const std::vector<float> sorted = learning::SortedColumn(cases.x, sign);
    for (size_t bin = 1; bin < kReadingBins && !sorted.empty(); ++bin) {
      // Between two different values, as near to the quantile as ties allow.
      auto above = std::ranges::upper_bound(sorted, sorted[bin * sorted.size() / kReadingBins]);
      if (above == sorted.end()) above = std::ranges::lower_bound(sorted, sorted.back());
      if (above == sorted.begin()) break;
      const float edge = std::midpoint(above[-1], *above);
      if (binned.edges.empty() || edge > binned.edges.back()) binned.edges.push_back(edge);
    }
  }
  for (int row = 0; row < cases.size(); ++row) binned.bins.push_back(BinOf(cases.x(row, sign), binned.edges));
  return binned;
}

// [classes, parent's bins × own bins], over the rows that have both. Without a parent, it has one bin.
Eigen::ArrayXXd Counts(const CaseSet& cases, const learning::Rows& rows, const Binned* parent,
                       const Binned& own) {
  Eigen::ArrayXXd counts = Eigen::ArrayXXd::Zero(cases.classes, (parent ? parent->count() : 1) * own.count());
  for (const int row : rows) {
    const int above = parent ? parent->bins[row] : 0;
    if (above >= 0 && own.bins[row] >= 0) ++counts(cases.labels[row], above * own.count() + own.bins[row]);
  }
  return counts;
}

// The mutual information between a table's rows and columns, times its total.
double Information(const Eigen::ArrayXXd& counts) {
  const auto sum_of_logs = [](const auto& n) { return (n * n.max(1).log()).sum(); };
  const double total = counts.sum();
  return sum_of_logs(counts) - sum_of_logs(counts.rowwise().sum().eval()) -
         sum_of_logs(counts.colwise().sum().eval()) + total * std::log(std::max(total, 1.0));
}

double InformationGivenClass(const CaseSet& cases, const learning::Rows& rows, const Binned& a,
                             const Binned& b) {
  const Eigen::ArrayXXd counts = Counts(cases, rows, &a, b);
  double information = 0;
  for (const auto& of_class : counts.rowwise())
    information += Information(of_class.reshaped(b.count(), a.count()));
  return information;
}

void SetProbabilities(const CaseSet& cases, const Binned* parent, const Binned& own, stored::TanNode& node) {
  const learning::Rows rows = learning::SampleRows(cases.size(), cases.size(), 0);
  Eigen::ArrayXXd alone = Counts(cases, rows, nullptr, own) + kPseudoCount;
  alone.colwise() /= alone.rowwise().sum().eval();
  const Eigen::ArrayXXd counts = Counts(cases, rows, parent, own);
  for (int first = 0; first < counts.cols(); first += own.count()) {
    Eigen::ArrayXXd given = parent ? counts.middleCols(first, own.count()) + kShrinkCases * alone : alone;
    given.colwise() /= given.rowwise().sum().eval();
    node.mutable_probabilities()->Add(given.data(), given.data() + given.size());
  }
}

}  // namespace

stored::Tan FitTan(const CaseSet& cases) {
  const learning::Rows rows = learning::SampleRows(cases.size(), kMostStructureCases, 0);
  std::vector<std::pair<double, Binned>> signs;
  for (int sign = 0; sign < cases.x.cols(); ++sign) {
    Binned binned = Bin(cases, sign);
    const double information = Information(Counts(cases, rows, nullptr, binned));
    signs.emplace_back(information, std::move(binned));
  }
  std::ranges::stable_sort(signs, std::greater(), [](const auto& sign) { return sign.first; });
  signs.resize(std::min<size_t>(signs.size(), kMostSigns));

  // Prim's maximum spanning tree. The signs before `next` are in it, and each other knows its best link to
  // them.
  stored::Tan tan;
  std::vector<std::pair<double, int>> links(signs.size(), {-INFINITY, -1});
  for (size_t next = 0; next < signs.size(); ++next) {
    const size_t best = std::max_element(links.begin() + next, links.end()) - links.begin();
    std::swap(signs[next], signs[next == 0 ? 0 : best]);
    std::swap(links[next], links[best]);
    const Binned& own = signs[next].second;
    stored::TanNode& node = *tan.add_nodes();
    node.set_sign(own.sign);
    node.set_parent(links[next].second);
    node.mutable_edges()->Assign(own.edges.begin(), own.edges.end());
    SetProbabilities(cases, next == 0 ? nullptr : &signs[node.parent()].second, own, node);
    for (size_t other = next + 1; other < signs.size(); ++other) {
      links[other] = std::max<std::pair<double, int>>(
          links[other], {InformationGivenClass(cases, rows, own, signs[other].second), next});
    }
  }
  for (int label = 0; label < cases.classes; ++label)
    tan.add_priors((std::ranges::count(cases.labels, label) + 0.5) / (cases.size() + 0.5 * cases.classes));
  return tan;
}

absl::StatusOr<Tan> Tan::Load(stored::Tan stored, int signs, int classes) {
  Tan tan;
  bool sound = stored.priors_size() == classes;
  for (int i = 0; sound && i < stored.nodes_size(); ++i) {
    const stored::TanNode& node = stored.nodes(i);
    sound = node.sign() >= 0 && node.sign() < signs && node.parent() < i &&
            (i == 0 ? node.parent() == -1 : node.parent() >= 0) &&
            node.probabilities_size() == (i == 0 ? 1 : stored.nodes(node.parent()).edges_size() + 1) *
                                             (node.edges_size() + 1) * classes;
    tan.starts_.push_back(tan.starts_.back() + node.edges_size() + 1);
  }
  if (!sound) return absl::DataLossError("its Bayes tree is damaged");
  tan.stored_ = std::move(stored);
  return tan;
}

Eigen::ArrayXd Tan::LogPriors() const {
  return Eigen::Map<const Eigen::ArrayXf>(stored_.priors().data(), stored_.priors_size())
      .cast<double>()
      .log();
}

std::vector<int> Tan::BinsOf(std::span<const float> signs) const {
  std::vector<int> bins;
  bins.reserve(stored_.nodes_size());
  for (const stored::TanNode& node : stored_.nodes()) bins.push_back(BinOf(signs[node.sign()], node.edges()));
  return bins;
}

std::pair<int, int> Tan::Observed(std::span<const float> signs) const {
  return {stored_.nodes_size() - std::ranges::count(BinsOf(signs), -1), stored_.nodes_size()};
}

Eigen::ArrayXd Tan::LogJointOfBins(const std::vector<int>& bins) const {
  const int classes = stored_.priors_size();
  Eigen::ArrayXd logs = LogPriors(), product = Eigen::ArrayXd::Ones(classes), sum(classes);
  // For a node that was not observed: the likelihood of what was observed below it, by class and bin.
  Eigen::ArrayXXd below = Eigen::ArrayXXd::Ones(classes, starts_.back());
  std::vector<char> has_below(bins.size());
  for (int i = bins.size() - 1; i >= 0; --i) {
    if (bins[i] < 0 && !has_below[i]) continue;
    const stored::TanNode& node = stored_.nodes(i);
    const int own = node.edges_size() + 1, parent = node.parent();
    const Eigen::Map<const Eigen::ArrayXXf> table(node.probabilities().data(), classes,
                                                  node.probabilities_size() / classes);
    const auto given = [&](int above) -> const Eigen::ArrayXd& {
      if (bins[i] >= 0) return sum = table.col(above * own + bins[i]).cast<double>();
      sum.setZero();
      for (int bin = 0; bin < own; ++bin)
        sum += table.col(above * own + bin).cast<double>() * below.col(starts_[i] + bin);
      return sum;
    };
    if (parent >= 0 && bins[parent] < 0) {
      has_below[parent] = true;
      for (int above = 0; above < table.cols() / own; ++above)
        below.col(starts_[parent] + above) *= given(above);
      continue;
    }
    product *= given(parent < 0 ? 0 : bins[parent]);
    if (product.minCoeff() < 1e-100) {
      logs += product.max(1e-300).log();
      product.setOnes();
    }
  }
  return logs + product.log();
}

void Tan::AddInformation(std::span<const float> signs, const Eigen::ArrayXd& classes,
                         std::span<double> bits) const {
  std::vector<int> bins = BinsOf(signs);
  const Eigen::ArrayXd before = LogJointOfBins(bins);
  for (size_t i = 0; i < bins.size(); ++i) {
    if (bins[i] >= 0) continue;
    for (bins[i] = 0; bins[i] <= stored_.nodes(i).edges_size(); ++bins[i]) {
      const Eigen::ArrayXd given = (LogJointOfBins(bins) - before).exp();
      const double overall = (given * classes).sum();
      for (int label = 0; label < classes.size(); ++label)
        bits[stored_.nodes(i).sign()] += classes[label] * Surprise(given[label], overall);
    }
    bins[i] = -1;
  }
}

}  // namespace tundish::diagnosis
