#include "services/diagnosis/vibration/spectrum.h"

#include <hwy/contrib/sort/vqsort.h>

#include <numbers>

namespace tundish::diagnosis::vibration {

std::vector<Signal> CutIntoPieces(std::span<const float> samples, double samples_a_revolution) {
  const int length = QuickLengthUpTo(std::min<double>(samples.size(), 64 * samples_a_revolution));
  const int count = std::clamp<int>(std::ceil(1.0 * samples.size() / length - 0.25), 1, 16);
  std::vector<Signal> pieces;
  for (int i = 0; i < count; ++i) {
    const auto piece = Signal::Map(&samples[(samples.size() - length) * i / std::max(1, count - 1)], length);
    pieces.emplace_back(piece - static_cast<float>(piece.cast<double>().mean()));
  }
  return pieces;
}

Signal Tapered(Signal signal, double share) {
  const int edge = share * signal.size();
  const Signal fade =
      ((Signal::LinSpaced(edge, 0, edge - 1) + 0.5F) * (std::numbers::pi_v<float> / 2 / edge)).sin().square();
  signal.head(edge) *= fade;
  signal.tail(edge) *= fade.reverse();
  return signal;
}

Signal OverNoiseFloor(const Signal& power, int reach) {
  const int size = power.size(), stride = std::max(1, reach / 2);
  std::vector<float> near;
  const auto floor_at = [&](int bin) {
    near.clear();
    // Neighbouring bins of a padded spectrum say the same.
    for (int i = std::max(0, bin - reach); i < std::min(size, bin + reach); i += std::max(1, reach / 80))
      near.push_back(power[i]);
    hwy::VQSort(near.data(), near.size(), hwy::SortAscending());
    // The power of noise is exponentially distributed.
    return std::max(near[near.size() / 2] / std::numbers::ln2_v<float>, 1e-30F);
  };
  Signal ratio(size);
  float left = floor_at(0);
  for (int begin = 0; begin < size; begin += stride) {
    const float right = floor_at(std::min(size - 1, begin + stride));
    for (int i = begin; i < std::min(size, begin + stride); ++i)
      ratio[i] = std::min(power[i] / (left + (right - left) * (i - begin) / stride), 1e12F);
    left = right;
  }
  return ratio;
}

Comb BestComb(const Curve& lines, double hz, double tolerance, int multiples) {
  const double step = lines.step_hz / multiples;
  const int steps = hz * tolerance / step;
  Comb best{.hz = hz};
  for (int i = -steps; i <= steps; ++i) {
    Comb comb{.hz = hz + i * step};
    double product = 1, first = 0;
    for (int multiple = 1; multiple <= multiples; ++multiple) {
      const double line = lines.At(multiple * comb.hz);
      product *= 1 + line;
      comb.second = std::max(comb.second, std::min(first, line));
      first = std::max(first, line);
    }
    comb.score = product;
    if (comb.score > best.score) best = comb;
  }
  best.score = std::log(best.score) / multiples;
  return best;
}

}  // namespace tundish::diagnosis::vibration
