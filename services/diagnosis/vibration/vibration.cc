// From a record's measurements to signs and a verdict.
#include "services/diagnosis/vibration/vibration.h"

#include "common/base/status.h"
#include "services/diagnosis/vibration/envelope.h"
#include "services/diagnosis/vibration/overall.h"
#include "services/diagnosis/vibration/record.h"

namespace tundish::diagnosis {
namespace vibration {
namespace {

using Response = v1::AnalyseVibrationResponse;

constexpr double kDefaultLimitMmS = 4.5;
// Gaussian noise has 3.
constexpr double kImpulsiveKurtosis = 4;
constexpr int kLeastRevolutions = 10;
constexpr std::array<std::string_view, kParts> kPartNames = {"outer race", "inner race", "ball", "cage"};

void AddSign(Response& response, std::string_view name, bool present, std::string reason) {
  v1::VibrationSign& sign = *response.add_signs();
  sign.set_name(name);
  sign.set_present(present);
  sign.set_reason(std::move(reason));
}

void AddFeature(Response& response, std::string_view name, double value, std::string_view unit = "") {
  v1::VibrationFeature& feature = *response.add_features();
  feature.set_name(name);
  feature.set_value(value);
  feature.set_unit(unit);
}

void AddMark(v1::Spectrum& spectrum, std::string_view name, double hz, bool present) {
  v1::SpectrumMark& mark = *spectrum.add_marks();
  mark.set_name(name);
  mark.set_hz(hz);
  mark.set_present(present);
}

void Plot(const Curve& curve, std::string_view unit, v1::Spectrum& spectrum) {
  constexpr int kMostValues = 4000;
  const int size = curve.values.size(), block = (size + kMostValues - 1) / kMostValues;
  spectrum.set_step_hz(curve.step_hz * block);
  spectrum.set_unit(unit);
  for (int centre = 0; centre < size; centre += block) {
    const int begin = std::max(0, centre - block / 2);
    spectrum.add_values(curve.values.segment(begin, std::min(block, size - begin)).maxCoeff());
  }
}

void AddFeatures(const Record& record, const Curve& power, Response& response) {
  const Statistics statistics = StatisticsOf(record.samples);
  AddFeature(response, "RMS", statistics.rms, record.unit.name);
  AddFeature(response, "peak", statistics.peak, record.unit.name);
  AddFeature(response, "peak to peak", statistics.peak_to_peak, record.unit.name);
  AddFeature(response, "crest factor", statistics.peak / statistics.rms);
  AddFeature(response, "shape factor", statistics.rms / statistics.mean_absolute);
  AddFeature(response, "impulse factor", statistics.peak / statistics.mean_absolute);
  AddFeature(response, "skewness", statistics.skewness);
  AddFeature(response, "kurtosis", statistics.kurtosis);
  const Signal share = power.values / std::max(power.values.sum(), 1e-37F);
  const Signal hz = Signal::LinSpaced(share.size(), 0, (share.size() - 1) * power.step_hz);
  const float centroid = (share * hz).sum();
  AddFeature(response, "spectral centroid", centroid, "Hz");
  AddFeature(response, "spectral spread", std::sqrt((share * (hz - centroid).square()).sum()), "Hz");
}

void JudgeVelocity(const Velocity& velocity, double limit, Response& response) {
  const auto& lines = velocity.harmonics;
  const double once = lines[0].rms, twice = lines[1].rms;
  AddFeature(response, "velocity RMS", velocity.rms, "mm/s");
  AddFeature(response, "1x velocity RMS", once, "mm/s");
  AddFeature(response, "2x velocity RMS", twice, "mm/s");
  AddSign(response, "high vibration velocity", velocity.rms > limit,
          absl::StrFormat("%.3g mm/s RMS from %.3g to %.0f Hz; the limit is %.3g", velocity.rms,
                          velocity.from_hz, velocity.to_hz, limit));
  AddSign(response, "strong 1x vibration", lines[0].stands_out && once > limit / 2,
          absl::StrFormat("%.3g mm/s at %.4g Hz; a line is strong above %.3g", once, velocity.shaft_hz,
                          limit / 2));
  const double strong_twice = std::max(limit / 4, once / 2);
  AddSign(response, "strong 2x vibration", lines[1].stands_out && twice > strong_twice,
          absl::StrFormat("%.3g mm/s at %.4g Hz; a line is strong above %.3g", twice, 2 * velocity.shaft_hz,
                          strong_twice));
  if (lines.size() < 8) {
    response.add_notes("The sample rate is too low to count the harmonics of the running speed.");
    return;
  }
  const double least = std::max(limit / 20, std::max(once, twice) / 10);
  const int count = std::count_if(lines.begin() + 2, lines.end(), [&](const Velocity::Line& line) {
    return line.stands_out && line.rms > least;
  });
  AddSign(response, "many running-speed harmonics", count >= 3,
          absl::StrFormat("%d of the lines from 3x to %dx are above %.2g mm/s; 3 are many", count,
                          lines.size(), least));
}

void DescribeLines(const BearingLines& lines, Response& response) {
  v1::Spectrum& spectrum = *response.mutable_envelope_spectrum();
  Plot(lines.spectrum, "times the noise floor", spectrum);
  for (int part = 0; part < kParts; ++part) {
    const auto& [comb, present] = lines.defects[part];
    AddMark(spectrum, kPartNames[part], comb.hz, present);
    AddFeature(response, absl::StrCat(kPartNames[part], " score"), comb.score);
    // They may be this part's, at a speed that was given wrongly.
    if (lines.unexplained_hz) continue;
    AddSign(response, absl::StrCat(kPartNames[part], " defect frequency"), present,
            absl::StrFormat(
                "the envelope's lines near multiples of %.4g Hz score %.2f; %s", comb.hz, comb.score,
                !present && comb.score >= kLeastScore ? "they go with a much stronger defect"
                                                      : absl::StrCat("noise stays below ", kLeastScore)));
  }
}

void JudgeBearing(const BearingLines& lines, bool impulsive, Response& response) {
  // A ball turns its defect away from the races, so it often leaves no lines, or only the cage's.
  const Part part = lines.strongest.value_or(kBall);
  response.set_likeliest_fault(part == kOuterRace   ? v1::BEARING_FAULT_OUTER_RACE
                               : part == kInnerRace ? v1::BEARING_FAULT_INNER_RACE
                                                    : v1::BEARING_FAULT_BALL);
  response.set_fault(response.likeliest_fault());
  if (lines.strongest) {
    const std::string place = part == kCage   ? "a ball or the cage"
                              : part == kBall ? "a ball"
                                              : absl::StrCat("the ", kPartNames[part]);
    response.set_summary(
        absl::StrFormat("Alarm: a defect of %s. The envelope has lines at multiples of %.4g Hz.", place,
                        lines.defects[part].comb.hz));
  } else if (lines.unexplained_hz) {
    response.set_fault(v1::BEARING_FAULT_UNEXPLAINED);
    response.set_likeliest_fault(v1::BEARING_FAULT_UNEXPLAINED);
    response.set_summary(absl::StrFormat(
        "Not settled: the envelope has lines at multiples of %.4g Hz, which is no defect frequency here. "
        "Check the "
        "sample rate, the speed and the bearing; if they are right, it comes from something else.",
        *lines.unexplained_hz));
  } else if (impulsive && !lines.once_a_revolution) {
    response.set_summary(
        "Alarm: irregular impacts without a defect frequency. A damaged ball gives these, and so do dirt, "
        "poor "
        "lubrication and cavitation.");
  } else {
    response.set_fault(v1::BEARING_FAULT_NONE);
    response.set_summary("No alarm for the bearing: no defect frequency stands out.");
    if (impulsive)
      response.add_notes("The impacts come with the shaft's turns, as from a loose part or a chipped tooth.");
  }
}

absl::Status CheckSpeed(const v1::AnalyseVibrationRequest& request) {
  if (!request.has_rpm()) return InvalidArgument("give the shaft's speed, rpm");
  if (!(request.rpm() >= 1 && request.rpm() <= 1e6))
    return InvalidArgument("rpm must be 1 to 1,000,000; it is ", request.rpm());
  const double limit = request.velocity_limit_mm_s();
  if (request.has_velocity_limit_mm_s() && !(limit > 0 && std::isfinite(limit)))
    return InvalidArgument("the velocity limit must be above 0; it is ", limit);
  return absl::OkStatus();
}

absl::Status CheckRate(const Record& record, double rpm, const std::optional<DefectOrders>& orders) {
  const double least_hz = std::max(rpm / 10, orders ? LeastRateHz(*orders, rpm / 60) : 0);
  if (record.rate_hz < least_hz) {
    return InvalidArgument("a sample rate of ", record.rate_hz, " Hz is too low for ",
                           orders ? "this bearing at " : "", rpm, " rpm, which needs ", std::ceil(least_hz),
                           " Hz; is it in Hz, not kHz?");
  }
  const double revolutions = record.samples.size() / record.rate_hz * rpm / 60;
  if (revolutions >= kLeastRevolutions) return absl::OkStatus();
  return InvalidArgument(record.source, ": ", record.samples.size(), " samples at a sample rate of ",
                         record.rate_hz, " Hz are ", absl::StrFormat("%.2g", revolutions), " revolutions at ",
                         rpm, " rpm, and at least ", kLeastRevolutions, " are needed");
}

}  // namespace
}  // namespace vibration

absl::Status AnalyseVibration(const v1::AnalyseVibrationRequest& request,
                              v1::AnalyseVibrationResponse& response) {
  namespace vib = vibration;
  RETURN_IF_ERROR(vib::CheckSpeed(request));
  std::optional<vib::DefectOrders> orders;
  if (!request.bearing().empty()) {
    ASSIGN_OR_RETURN(orders, vib::ParseBearing(request.bearing()));
  }
  ASSIGN_OR_RETURN(const vib::Record record, vib::ReadRecord(request));
  RETURN_IF_ERROR(vib::CheckRate(record, request.rpm(), orders));
  const double rate_hz = record.rate_hz, shaft_hz = request.rpm() / 60;
  response.set_rate_hz(rate_hz);
  response.set_seconds(record.samples.size() / rate_hz);
  response.mutable_notes()->Assign(record.notes.begin(), record.notes.end());

  vib::Fourier fourier;
  const std::vector<vib::Signal> pieces = vib::CutIntoPieces(record.samples, rate_hz / shaft_hz);
  vib::Curve power = vib::PowerSpectrum(pieces, rate_hz, fourier);
  vib::AddFeatures(record, power, response);

  const bool calibrated = record.unit.millimetres > 0;
  if (calibrated) power.values *= std::pow(record.unit.millimetres, 2);
  const vib::Velocity velocity = vib::VelocityOf(power, record.unit.of_acceleration, shaft_hz);
  vib::Plot(velocity.spectrum, calibrated ? "mm/s RMS" : "not calibrated",
            *response.mutable_velocity_spectrum());
  vib::AddMark(*response.mutable_velocity_spectrum(), "running speed", velocity.shaft_hz,
               velocity.harmonics[0].stands_out);
  if (calibrated) {
    vib::JudgeVelocity(
        velocity, request.has_velocity_limit_mm_s() ? request.velocity_limit_mm_s() : vib::kDefaultLimitMmS,
        response);
  }

  const double from_hz = std::min(std::max(500.0, 12 * shaft_hz), rate_hz / 4);
  const double kurtosis = vib::ImpactKurtosis(pieces, rate_hz, from_hz, fourier);
  const bool impulsive = kurtosis > vib::kImpulsiveKurtosis;
  vib::AddSign(response, "impulsive vibration", impulsive,
               absl::StrFormat("the kurtosis above %.0f Hz is %.1f; noise has 3, and impacts more than %.0f",
                               from_hz, kurtosis, vib::kImpulsiveKurtosis));
  if (!orders) {
    response.set_summary("The bearing was not judged, since its geometry was not given.");
    return absl::OkStatus();
  }
  const vib::BearingLines lines = vib::FindBearingLines(pieces, rate_hz, shaft_hz, *orders, fourier);
  vib::DescribeLines(lines, response);
  vib::JudgeBearing(lines, impulsive, response);
  return absl::OkStatus();
}

}  // namespace tundish::diagnosis
