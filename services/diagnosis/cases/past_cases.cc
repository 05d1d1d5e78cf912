#include "services/diagnosis/cases/past_cases.h"

#include <algorithm>

#include "services/diagnosis/cases/case_reasoner.h"
#include "services/diagnosis/cases/normal_scale.h"

namespace tundish::diagnosis {

absl::StatusOr<PastCases> PastCases::Load(stored::PastCases stored, const v1::Catalogue& catalogue) {
  const auto is_known = [&](int cause) { return cause >= 0 && cause < catalogue.causes_size(); };
  absl::Status damaged = absl::DataLossError("its past cases are damaged");
  if (stored.causes_size() != stored.ids_size() ||
      stored.signs_size() != int64_t{stored.ids_size()} * catalogue.signs_size() ||
      !std::ranges::all_of(stored.causes(),
                           [&](const auto& of) { return std::ranges::all_of(of.causes(), is_known); }))
    return damaged;
  PastCases past;
  const Matrix x = Eigen::Map<const Matrix>(stored.signs().data(), stored.ids_size(), catalogue.signs_size());
  for (const SignShape& shape : ShapesOf(catalogue)) {
    const std::vector<float> sorted = learning::SortedColumn(x, past.signs_.size());
    Sign& sign = past.signs_.emplace_back();
    if (sorted.empty()) continue;
    if (shape.states == 0) {
      if (sorted.front() < sorted.back()) sign.scale = FitNormalScale(past.signs_.size() - 1, sorted);
      continue;
    }
    if (sorted.front() < 0 || sorted.back() >= shape.states) return damaged;
    // One case of each state, so that a sign which was only ever noted when present still counts.
    sign.shares = Vector::Ones(shape.states);
    for (const float state : sorted) ++sign.shares[static_cast<int>(state)];
    sign.shares /= sign.shares.sum();
  }
  past.stored_ = std::move(stored);
  return past;
}

std::vector<v1::SimilarCase> PastCases::Nearest(std::span<const float> signs, const v1::Catalogue& catalogue,
                                                int count) const {
  const int cases = stored_.ids_size();
  Eigen::ArrayXf shared = Eigen::ArrayXf::Zero(cases), theirs = shared;
  float ours = 0;
  for (size_t s = 0; s < signs.size(); ++s) {
    const Sign& sign = signs_[s];
    if (std::isnan(signs[s]) || (sign.shares.size() == 0 && sign.scale.readings().empty())) continue;
    const float squares = sign.shares.squaredNorm();
    const auto product = [&](float a, float b) {
      if (sign.shares.size() == 0) return NormalScore(sign.scale, a) * NormalScore(sign.scale, b);
      return (a == b ? 1 : 0) - sign.shares[static_cast<int>(a)] - sign.shares[static_cast<int>(b)] + squares;
    };
    ours += product(signs[s], signs[s]);
    for (int row = 0; row < cases; ++row) {
      const float value = stored_.signs(row * signs.size() + s);
      if (std::isnan(value)) continue;
      shared[row] += product(signs[s], value);
      theirs[row] += product(value, value);
    }
  }
  // The latest of equals first.
  std::vector<std::pair<float, int>> ranked;
  for (int row = 0; row < cases; ++row) {
    if (shared[row] > 0)
      ranked.emplace_back(std::min(1.0F, shared[row] / std::sqrt(ours * theirs[row])), row);
  }
  const auto end = ranked.begin() + std::min<size_t>(count, ranked.size());
  std::ranges::partial_sort(ranked, end, std::greater());
  std::vector<v1::SimilarCase> similar;
  for (const auto& [cosine, row] : std::span(ranked.begin(), end)) {
    v1::SimilarCase& found = similar.emplace_back();
    found.set_id(stored_.ids(row));
    found.set_cosine(cosine);
    for (const int cause : stored_.causes(row).causes()) found.add_causes(catalogue.causes(cause).name());
  }
  return similar;
}

}  // namespace tundish::diagnosis
