#include "services/diagnosis/vibration/overall.h"

#include <numbers>

namespace tundish::diagnosis::vibration {

Statistics StatisticsOf(std::span<const float> samples) {
  const double mean = Signal::Map(samples.data(), samples.size()).cast<double>().mean();
  // In blocks, whose sums single precision can hold. The largest sample is scaled to 1 for the same reason.
  const auto x = Signal::Map(samples.data(), samples.size()) - static_cast<float>(mean);
  const float least = x.minCoeff(), most = x.maxCoeff(), peak = std::max({most, -least, 1e-30F});
  Eigen::Array4d sums = Eigen::Array4d::Zero();
  for (int begin = 0; begin < x.size(); begin += 1024) {
    const Eigen::Array<float, Eigen::Dynamic, 1, 0, 1024> y =
        x.segment(begin, std::min<int>(1024, x.size() - begin)) / peak;
    sums += Eigen::Array4d(y.abs().sum(), y.square().sum(), y.cube().sum(), y.square().square().sum());
  }
  sums /= x.size();
  return {.rms = peak * std::sqrt(sums[1]),
          .peak = peak,
          .peak_to_peak = most - least,
          .mean_absolute = peak * sums[0],
          .skewness = sums[2] / std::pow(sums[1], 1.5),
          .kurtosis = sums[3] / (sums[1] * sums[1])};
}

Curve PowerSpectrum(std::span<const Signal> pieces, double rate_hz, Fourier& fourier) {
  const int length = pieces[0].size();
  Curve power{rate_hz / length, Signal::Zero(length / 2 + 1)};
  for (const Signal& piece : pieces) power.values += (fourier.Forward(Tapered(piece, 0.5)) / length).abs2();
  // Both halves of the spectrum count, and Hann's window keeps 3/8 of the power.
  power.values *= 2 / 0.375F / pieces.size();
  return power;
}

double ImpactKurtosis(std::span<const Signal> pieces, double rate_hz, double from_hz, Fourier& fourier) {
  constexpr double kFaded = 0.06;
  std::vector<double> kurtoses;
  for (const Signal& piece : pieces) {
    Bins bins = fourier.Forward(Tapered(piece, kFaded));
    bins.head(static_cast<int>(from_hz / rate_hz * piece.size())).setZero();
    const Signal high = fourier.Inverse(bins, piece.size()).real() * (2.0F / piece.size());
    // Less than this is what leaks from the low tones.
    const double least = std::sqrt(piece.square().mean()) / 1000;
    const int edge = kFaded * high.size(), quarter = (high.size() - 2 * edge) / 4;
    for (int i = 0; i < 4; ++i) {
      const Statistics statistics = StatisticsOf({&high[edge + i * quarter], static_cast<size_t>(quarter)});
      kurtoses.push_back(statistics.rms > least ? statistics.kurtosis : 0);
    }
  }
  std::ranges::sort(kurtoses);
  return (kurtoses[kurtoses.size() / 2 - 1] + kurtoses[kurtoses.size() / 2]) / 2;
}

Velocity VelocityOf(const Curve& power, bool of_acceleration, double shaft_hz) {
  constexpr double kSpeedTolerance = 0.03;
  // Times the noise floor.
  constexpr float kStandsOut = 10;
  Velocity velocity{.from_hz = std::min(shaft_hz >= 10 ? 10.0 : 2.0, 0.7 * shaft_hz)};
  const int bins = power.BinOf(std::max(1000.0, 11 * shaft_hz)) + 1;
  Curve squares{power.step_hz, power.values.head(bins)};
  const Curve lines{power.step_hz, OverNoiseFloor(squares.values, 40)};
  if (of_acceleration) {
    squares.values /=
        (Signal::LinSpaced(bins, 0, bins - 1).max(1) * (2 * std::numbers::pi * power.step_hz)).square();
  }
  const int first = squares.BinOf(velocity.from_hz), last = squares.BinOf(std::max(1000.0, 2.5 * shaft_hz));
  squares.values.head(first).setZero();
  velocity.to_hz = last * power.step_hz;
  velocity.rms = std::sqrt(squares.values.head(last + 1).sum());
  velocity.spectrum = {power.step_hz, (1.5F * squares.values).sqrt()};

  const int multiples = std::min<int>(10, (bins - 3) * power.step_hz / shaft_hz / (1 + kSpeedTolerance));
  const Comb comb = BestComb(lines, shaft_hz, kSpeedTolerance, multiples);
  // Only several lines tell the speed better than the caller does.
  const bool is_comb = comb.second > kStandsOut;
  velocity.shaft_hz = shaft_hz;
  float clearest = kStandsOut;
  for (int k = 1; k <= multiples; ++k) {
    const int reach = is_comb ? 1 : std::lround(kSpeedTolerance * k * shaft_hz / power.step_hz);
    const int begin = std::clamp(lines.BinOf(k * (is_comb ? comb.hz : shaft_hz)) - reach, 2, bins - 3);
    int peak = 0;
    const float height =
        lines.values.segment(begin, std::min(2 * reach + 1, bins - 2 - begin)).maxCoeff(&peak);
    // Hann's window spreads a line over two bins on either side.
    const int from = begin + peak - 2;
    velocity.harmonics.push_back({std::sqrt(squares.values.segment(from, 5).sum()), height > kStandsOut});
    if (k > 2 || height <= clearest) continue;
    clearest = height;
    const auto line = power.values.segment(from, 5);
    velocity.shaft_hz = (line * Signal::LinSpaced(5, from, from + 4)).sum() / line.sum() * power.step_hz / k;
  }
  return velocity;
}

}  // namespace tundish::diagnosis::vibration
