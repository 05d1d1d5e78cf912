#include "services/diagnosis/vibration/envelope.h"

#include <numbers>

namespace tundish::diagnosis::vibration {
namespace {

constexpr int kMultiples = 5;
// Balls slip, and the speed is not known exactly.
constexpr double kTolerance = 0.015;
constexpr int kPadding = 4;
constexpr double kLeastSecondLine = 4;

double HighestLineHz(const DefectOrders& orders, double shaft_hz) {
  return kMultiples * (1 + kTolerance) * std::ranges::max(orders) * shaft_hz;
}

// Of `band`, up to `top` bins of a piece that lasts `seconds`.
Curve EnvelopeLines(const Eigen::Ref<const Bins>& band, int top, double seconds, Fourier& fourier) {
  // Long enough that nothing folds back below `top`.
  const int length = QuickLengthFrom(band.size() + top);
  const Signal power = fourier.Inverse(band, length).abs2() / band.size();
  const int block = std::max(1, length / (3 * top)), blocks = length / block;
  const Signal envelope = Eigen::ArrayXXf::Map(power.data(), block, blocks).colwise().mean().transpose();
  Signal padded = Signal::Zero(QuickLengthFrom(kPadding * blocks));
  padded.head(blocks) = Tapered(envelope - envelope.mean(), 0.03);
  const double padding = 1.0 * padded.size() * block / length;
  const Bins bins = fourier.Forward(padded);
  return {1 / seconds / padding,
          OverNoiseFloor(bins.head(std::min<int>(bins.size(), top * padding)).abs2(), 40 * kPadding)};
}

// A defect rings at a resonance that is not known, so the whole band, halves, quarters and eighths are tried.
// Giving every bin one magnitude first keeps the tones of gears and of the motor from drowning the impacts.
std::vector<Curve> LinesByBand(const Signal& piece, double rate_hz, double top_hz, Fourier& fourier) {
  const double seconds = piece.size() / rate_hz;
  const Bins bins = fourier.Forward(Tapered(piece, 0.02));
  const Bins white = bins * bins.abs2().max(1e-30F).rsqrt();
  const int top = std::ceil(top_hz * seconds) + 2;
  std::vector<Curve> bands;
  for (const int parts : {1, 2, 4, 8}) {
    const int width = (white.size() - 1) / parts;
    if (parts > 1 && width < 1.5 * top) break;
    for (int start = 0; start + width < white.size(); start += parts == 2 ? width / 2 : width)
      bands.push_back(EnvelopeLines(white.segment(start, width), top, seconds, fourier));
  }
  return bands;
}

std::pair<Comb, int> BestOfBands(std::span<const Curve> bands, double hz, double tolerance, int multiples) {
  std::pair<Comb, int> best = {{.hz = hz}, 0};
  for (int band = 0; band < bands.size(); ++band) {
    Comb comb = BestComb(bands[band], hz, tolerance, multiples);
    // One line alone counts for no more than noise does.
    if (comb.second < kLeastSecondLine) comb.score = std::min(comb.score, 1.0);
    if (comb.score > best.first.score) best = {comb, band};
  }
  return best;
}

// Divides the spectrum by what the lines at the multiples of `hz` put there.
void Damp(Curve& lines, double hz) {
  const double bin_hz = kPadding * lines.step_hz;
  std::vector<float> heights;
  for (int k = 1; k * hz < lines.values.size() * lines.step_hz; ++k) {
    const int first = lines.BinOf(k * hz - bin_hz / 4);
    heights.push_back(lines.values.segment(first, lines.BinOf(k * hz + bin_hz / 4) - first + 1).maxCoeff());
  }
  const int count = heights.size();
  for (int k = 1; k <= count; ++k) {
    // Like strikes give like lines. One that towers over those around it, with its sidebands, is a defect's.
    std::vector<float> around(heights.begin() + std::max(0, k - 5), heights.begin() + std::min(count, k + 4));
    std::ranges::sort(around);
    const double height = std::min(heights[k - 1], 3 * around[around.size() / 3]) - kLeastSecondLine;
    for (int i = lines.BinOf((k - 0.5) * hz); height > 0 && i < lines.BinOf((k + 0.5) * hz); ++i) {
      // Side lobes fall with the square of the distance.
      const double bins = std::max(0.3, std::abs(i * lines.step_hz - k * hz) / bin_hz - 0.1);
      lines.values[i] /= 1 + height / std::pow(std::numbers::pi * bins, 2);
    }
  }
}

// In all bands. `clearest` is the one where the comb was found.
void RemoveComb(std::span<Curve> bands, const Comb& comb, const Curve& clearest) {
  // More multiples tell the frequency more exactly.
  const int multiples = std::clamp<int>(clearest.values.size() * clearest.step_hz / comb.hz, 1, 20);
  const double hz = BestComb(clearest, comb.hz, 0.15 * kPadding * clearest.step_hz / comb.hz, multiples).hz;
  for (Curve& lines : bands) Damp(lines, hz);
}

// A loose part or a chipped tooth strikes once a revolution. Its lines must not count for a defect whose
// frequency is near a multiple of the shaft's. Returns whether there were any.
bool RemoveShaftLines(std::span<Curve> bands, double shaft_hz) {
  const auto [shaft, band] = BestOfBands(bands, shaft_hz, kTolerance, 3);
  if (shaft.score >= 2) RemoveComb(bands, shaft, bands[band]);
  return shaft.score >= 2;
}

// Strong lines at the multiples of another frequency than `defect_hz`, which is 0 for none. Two of them may
// fall on the defect's by chance, so it stands only if it still shows without them.
std::optional<double> UnexplainedHz(std::span<Curve> bands, double shaft_hz, double top_hz,
                                    double defect_hz) {
  const double middle_hz = (shaft_hz + top_hz / 3) / 2;
  const auto [other, band] = BestOfBands(bands, middle_hz, 1 - shaft_hz / middle_hz, 3);
  if (other.score < 3 || other.second < 15) return std::nullopt;
  if (defect_hz == 0) return other.hz;
  if (std::abs(std::remainder(other.hz, defect_hz)) < kTolerance * other.hz) return std::nullopt;
  RemoveComb(bands, other, bands[band]);
  if (BestOfBands(bands, defect_hz, kTolerance, kMultiples).first.score >= kLeastScore) return std::nullopt;
  return other.hz;
}

}  // namespace

double LeastRateHz(const DefectOrders& orders, double shaft_hz) {
  return 2.4 * HighestLineHz(orders, shaft_hz);
}

BearingLines FindBearingLines(std::span<const Signal> pieces, double rate_hz, double shaft_hz,
                              const DefectOrders& orders, Fourier& fourier) {
  BearingLines found;
  std::array<Curve, kParts> clearest;
  std::array<double, kParts> best_scores{};
  std::vector<Curve> bands;
  for (const Signal& piece : pieces) {
    const std::vector<Curve> whole = LinesByBand(piece, rate_hz, HighestLineHz(orders, shaft_hz), fourier);
    bands = whole;
    if (RemoveShaftLines(bands, shaft_hz)) found.once_a_revolution = true;
    for (int part = 0; part < kParts; ++part) {
      const auto [comb, band] = BestOfBands(bands, orders[part] * shaft_hz, kTolerance, kMultiples);
      Comb& mean = found.defects[part].comb;
      mean.score += comb.score / pieces.size();
      if (comb.score < best_scores[part]) continue;
      best_scores[part] = comb.score;
      mean.hz = comb.hz;
      clearest[part] = whole[band];
    }
  }
  const auto score = [](const BearingLines::Defect& defect) { return defect.comb.score; };
  const auto strongest =
      static_cast<Part>(std::ranges::max_element(found.defects, {}, score) - found.defects.begin());
  const Comb& best = found.defects[strongest].comb;
  // Two lines alone hardly score more than this.
  if (best.score < 4.5) {
    found.unexplained_hz = UnexplainedHz(bands, shaft_hz, HighestLineHz(orders, shaft_hz),
                                         best.score >= kLeastScore ? best.hz : 0);
  }
  // A strong defect's sidebands fall among the other parts' lines.
  const double least = std::max(kLeastScore, best.score * 2 / 3);
  for (int part = 0; part < kParts; ++part) {
    BearingLines::Defect& defect = found.defects[part];
    defect.present = !found.unexplained_hz && score(defect) >= least;
    if (!defect.present) defect.comb.hz = orders[part] * shaft_hz;
  }
  if (found.defects[strongest].present) found.strongest = strongest;
  found.spectrum = std::move(clearest[strongest]);
  return found;
}

}  // namespace tundish::diagnosis::vibration
