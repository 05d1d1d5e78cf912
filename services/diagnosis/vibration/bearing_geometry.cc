#include "services/diagnosis/vibration/bearing_geometry.h"

#include <absl/strings/numbers.h>

#include <cmath>
#include <numbers>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::diagnosis::vibration {
namespace {

constexpr std::array<std::string_view, 8> kKeys = {"balls", "ball", "pitch", "angle",
                                                   "bpfo",  "bpfi", "bsf",   "ftf"};
using Values = std::array<std::optional<double>, kKeys.size()>;

absl::Status NotUnderstood() {
  return InvalidArgument(
      "give BALLS,BALL_DIAMETER,PITCH_DIAMETER[,CONTACT_ANGLE], such as 9,7.94,39.04, or multiples of the "
      "shaft's speed, such as bpfo=3.58,bpfi=5.42,bsf=2.36,ftf=0.398");
}

absl::StatusOr<Values> ReadValues(std::string_view text) {
  Values values;
  size_t position = 0;
  for (std::string_view part : absl::StrSplit(text, absl::ByAnyChar(",;:"), absl::SkipWhitespace())) {
    size_t place = position++;
    if (const size_t equals = part.find('='); equals != std::string_view::npos) {
      place = std::ranges::find(kKeys, Squeezed(part.substr(0, equals))) - kKeys.begin();
      part.remove_prefix(equals + 1);
    } else if (place >= 4) {
      return NotUnderstood();
    }
    double value = 0;
    if (place >= kKeys.size() || values[place] || !absl::SimpleAtod(part, &value) || !std::isfinite(value))
      return NotUnderstood();
    values[place] = value;
  }
  return values;
}

absl::StatusOr<DefectOrders> OfGeometry(double balls, double ball, double pitch, double degrees) {
  if (balls != std::round(balls) || balls < 3 || balls > 200)
    return InvalidArgument("the number of balls comes first, a whole number from 3 to 200; it is ", balls);
  if (degrees < 0 || degrees > 90) return InvalidArgument("the contact angle must be 0 to 90 degrees");
  if (ball <= 0 || ball >= pitch || balls * ball > 1.02 * std::numbers::pi * pitch || pitch > 500 * ball) {
    return InvalidArgument(balls, " balls of diameter ", ball, " do not suit a pitch diameter of ", pitch,
                           "; give both in one unit, the ball's first");
  }
  const double ratio = ball / pitch * std::cos(degrees * std::numbers::pi / 180);
  return DefectOrders{balls / 2 * (1 - ratio), balls / 2 * (1 + ratio), pitch / ball * (1 - ratio * ratio),
                      (1 - ratio) / 2};
}

absl::StatusOr<DefectOrders> OfValues(const Values& values) {
  const auto& [balls, ball, pitch, angle, bpfo, bpfi, bsf, ftf] = values;
  if (balls && ball && pitch && !bpfo && !bpfi && !bsf && !ftf)
    return OfGeometry(*balls, *ball, *pitch, angle.value_or(0));
  if (balls || ball || pitch || angle || !bpfo || !bpfi || !bsf) return NotUnderstood();
  // The two race orders add up to the number of balls.
  const double cage = ftf.value_or(*bpfo / (*bpfo + *bpfi));
  if (*bpfo < 1 || *bpfo > *bpfi || *bpfi > 200 || *bsf < 0.5 || *bsf > 250 || cage < 0.1 || cage > 0.5)
    return InvalidArgument("these must be multiples of the shaft's speed, not Hz, with bpfo below bpfi");
  return DefectOrders{*bpfo, *bpfi, 2 * *bsf, cage};
}

}  // namespace

absl::StatusOr<DefectOrders> ParseBearing(std::string_view text) {
  const absl::StatusOr<Values> values = ReadValues(text);
  absl::StatusOr<DefectOrders> orders = values.ok() ? OfValues(*values) : values.status();
  if (!orders.ok()) return WithContext(orders.status(), absl::StrCat("bearing ", Quoted(text)));
  return orders;
}

}  // namespace tundish::diagnosis::vibration
