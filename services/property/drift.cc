#include "services/property/drift.h"

#include <algorithm>

namespace tundish::property {
namespace {

constexpr int kBins = 10;

std::vector<double> Shares(const google::protobuf::RepeatedField<float>& edges, const Matrix& x, int input) {
  std::vector<double> shares(edges.size() + 2);
  for (const float value : x.col(input)) {
    shares[std::isnan(value) ? edges.size() + 1 : std::ranges::lower_bound(edges, value) - edges.begin()] +=
        1.0 / x.rows();
  }
  return shares;
}

}  // namespace

stored::InputProfile ProfileOf(const Matrix& x, int input) {
  std::vector<float> values;
  for (const float value : x.col(input)) {
    if (!std::isnan(value)) values.push_back(value);
  }
  std::ranges::sort(values);
  stored::InputProfile profile;
  for (int bin = 1; bin < kBins && !values.empty(); ++bin) {
    const float edge = values[(values.size() - 1) * bin / kBins];
    if (profile.edges().empty() || edge > *profile.edges().rbegin()) profile.add_edges(edge);
  }
  for (const double share : Shares(profile.edges(), x, input)) profile.add_shares(share);
  return profile;
}

double StabilityIndex(const stored::InputProfile& then, const Matrix& now, int input, Sizes sizes) {
  const std::vector<double> shares = Shares(then.edges(), now, input);
  // Half an observation in each bin, counted as the smaller sample's, keeps an empty one from making it
  // infinite.
  const double prior = 0.5 / std::min(sizes.then, sizes.now);
  double index = 0;
  for (int bin = 0; bin < std::min<int>(shares.size(), then.shares_size()); ++bin) {
    index += (shares[bin] - then.shares(bin)) * std::log((shares[bin] + prior) / (then.shares(bin) + prior));
  }
  // By chance it is about chi-squared with 9 degrees of freedom times (1/then + 1/now). Dozens of inputs are
  // watched, so this takes its 99.9th percentile.
  return std::max(0.0, index - 27.9 * (1.0 / sizes.then + 1.0 / sizes.now));
}

}  // namespace tundish::property
