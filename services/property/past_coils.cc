#include "services/property/past_coils.h"

#include <algorithm>
#include <numeric>

namespace tundish::property {
namespace {

constexpr int kMaxCoils = 20'000;
constexpr int kMaxValues = 1'000'000;

double Deviation(const Eigen::ArrayXf& values) {
  const auto known = values.isFinite();
  const double count = std::max<double>(known.count(), 1);
  const Eigen::ArrayXd filled = known.select(values, 0).cast<double>();
  return std::sqrt(known.select(filled - filled.sum() / count, 0).square().sum() / count);
}

}  // namespace

stored::PastCoils PastCoils::Sample(const TrainingSet& set, std::span<const double> importance,
                                    absl::FunctionRef<std::string(int)> id_of) {
  const int count = std::min<int64_t>({set.x.rows(), kMaxCoils, kMaxValues / set.x.cols()});
  const auto row_of = [&](int64_t coil) { return static_cast<int>(coil * set.x.rows() / count); };
  stored::PastCoils past;
  for (int coil = 0; coil < count; ++coil) {
    const int row = row_of(coil);
    past.add_ids(id_of(row));
    past.mutable_x()->Add(set.x.row(row).begin(), set.x.row(row).end());
    past.mutable_y()->Add(set.y.row(row).begin(), set.y.row(row).end());
  }
  // A fifth of the weight is shared evenly, so that no input can be anything at all in a "similar" coil.
  const double total = std::accumulate(importance.begin(), importance.end(), 0.0);
  for (int i = 0; i < set.x.cols(); ++i) {
    const double even = 1.0 / set.x.cols();
    const double weight = total > 0 ? 0.2 * even + 0.8 * importance[i] / total : even;
    const double deviation = set.inputs[i].kind == InputKind::kCategory ? 1 : Deviation(set.x.col(i));
    past.add_scales(deviation > 1e-20 ? std::sqrt(weight) / deviation : 0);
  }

  const PastCoils loaded = *Load(past, set.inputs, set.y.cols());
  std::vector<float> gaps;
  for (int coil = 0; coil < count; coil += std::max(1, count / 400)) {
    const Eigen::ArrayXf squares = loaded.SquaredDistances(loaded.x_.row(coil).data());
    float least = INFINITY;
    for (int other = 0; other < count; ++other) {
      if (set.groups[row_of(other)] != set.groups[row_of(coil)]) least = std::min(least, squares[other]);
    }
    gaps.push_back(std::sqrt(least));
  }
  std::ranges::sort(gaps);
  past.set_usual_distance(gaps[0.95 * gaps.size()]);
  return past;
}

absl::StatusOr<PastCoils> PastCoils::Load(const stored::PastCoils& past, const std::vector<Input>& inputs,
                                          int targets) {
  const int64_t count = past.ids_size();
  if (count == 0 || past.x_size() != count * inputs.size() || past.y_size() != count * targets ||
      past.scales_size() != inputs.size()) {
    return absl::DataLossError("its past coils do not fit its inputs");
  }
  PastCoils coils;
  coils.x_ = Eigen::Map<const Matrix>(past.x().data(), count, inputs.size());
  coils.y_ = Eigen::Map<const Matrix>(past.y().data(), count, targets);
  coils.by_input_ = coils.x_.array();
  coils.ids_.assign(past.ids().begin(), past.ids().end());
  coils.scales_.assign(past.scales().begin(), past.scales().end());
  for (const Input& input : inputs) coils.is_category_.push_back(input.kind == InputKind::kCategory);
  coils.usual_distance_ = past.usual_distance();
  return coils;
}

Eigen::ArrayXf PastCoils::SquaredDistances(const float* coil) const {
  Eigen::ArrayXf squares = Eigen::ArrayXf::Zero(size());
  // A past coil that lacks the input counts as an ordinary one that has it would on average: about this much.
  const float unknown = 2.0F / scales_.size();
  for (size_t i = 0; i < scales_.size(); ++i) {
    if (std::isnan(coil[i])) continue;
    const auto values = by_input_.col(i);
    if (is_category_[i]) {
      squares += (values != coil[i]).cast<float>() * (scales_[i] * scales_[i]);
    } else {
      squares += values.isNaN().select(unknown, ((values - coil[i]) * scales_[i]).square());
    }
  }
  return squares;
}

std::vector<PastCoils::Near> PastCoils::Nearest(const float* coil, int count) const {
  const Eigen::ArrayXf squares = SquaredDistances(coil);
  std::vector<Near> near(size());
  for (int other = 0; other < size(); ++other) near[other] = {other, squares[other]};
  count = std::min(count, size());
  std::ranges::partial_sort(near, near.begin() + count, {},
                            [](const Near& one) { return std::pair(one.distance, one.coil); });
  near.resize(count);
  for (Near& one : near) one.distance = std::sqrt(one.distance);
  return near;
}

}  // namespace tundish::property
