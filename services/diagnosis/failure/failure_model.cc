#include "services/diagnosis/failure/failure_model.h"

#include "common/base/crypto.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "services/diagnosis/failure/survival.h"

namespace tundish::diagnosis::failure {
namespace {

constexpr int kMostWindows = 20;
constexpr int kFewReadings = 5;

double Rounded(double value) { return std::round(value * 1e6) / 1e6; }

void AddFlags(const FailureModel& model, const Condition& condition, v1::MachineRisk& risk) {
  if (condition.readings < kFewReadings) risk.add_flags("few readings so far");
  if (condition.outside >= 0)
    risk.add_flags(Quoted(model.sensor_names[condition.outside]) + " is far outside the training data");
  std::vector<std::string> silent;
  for (int s = 0; s < condition.tracks.size(); ++s) {
    if (!IsCurrent(model.sensors().sensors(s), condition.tracks[s], condition.time))
      silent.push_back(model.sensor_names[s]);
  }
  if (!silent.empty()) risk.add_flags("no recent reading of " + ListChoices(silent));
}

}  // namespace

absl::StatusOr<std::shared_ptr<FailureModel>> FailureModel::Load(std::string_view body) {
  auto model = std::make_shared<FailureModel>();
  const stored::Model& saved = model->saved;
  const bool parsed = model->saved.ParseFromString(body) && model->card.ParseFromString(saved.card());
  const int count = saved.sensors().sensors_size();
  if (!parsed || saved.index_size() != count || saved.sensors().precision_size() != count * count ||
      !IsWhole(saved.survival()) || !IsWhole(saved.early_survival()))
    return absl::DataLossError("it is damaged");
  ASSIGN_OR_RETURN(model->forest, learning::Forest::Load(saved.forest(), 2 * count + kOtherFeatures));
  std::ranges::transform(saved.sensors().sensors(), std::back_inserter(model->sensor_names),
                         &stored::Sensor::name);
  model->filter_sha256 = Sha256Hex(saved.sensors().SerializeAsString()).substr(0, 16);
  return model;
}

absl::StatusOr<v1::Windows> FailureModel::Resolve(const v1::Windows& asked) const {
  if (!asked.unit().empty() && !saved.dated()) {
    return InvalidArgument("this model's times are plain numbers, so give windows without a unit, as column ",
                           Quoted(card.settings().time()), " counts");
  }
  if (!asked.unit().empty() && SecondsIn(asked.unit()) == 1)
    return InvalidArgument(Quoted(asked.unit()), R"( is not a unit of time; there are: "hours", "days")");
  if (asked.lengths_size() > kMostWindows) return InvalidArgument("a call can ask for at most 20 windows");
  for (const double length : asked.lengths()) {
    if (!(length > 0 && std::isfinite(length)))
      return InvalidArgument("a window must be above 0; one is ", length);
  }
  v1::Windows windows = asked;
  if (asked.lengths().empty()) *windows.mutable_lengths() = card.windows();
  if (asked.lengths().empty() || asked.unit().empty()) windows.set_unit(card.time_unit());
  return windows;
}

absl::StatusOr<Readings> FailureModel::Read(const datasets::Frame& frame, bool all_sensors,
                                            std::span<const std::string_view> ids) const {
  ASSIGN_OR_RETURN(Readings readings, Readings::Of(frame, card.settings(), ids));
  if (readings.dated != saved.dated() && !readings.machines.empty()) {
    return InvalidArgument("column ", Quoted(card.settings().time()), " must hold ",
                           saved.dated() ? "dates" : "plain numbers", ", as it did in training");
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> lacking, readings.BindSensors(sensor_names));
  const bool tells_of_stops = frame.Find(card.settings().running()) || frame.Find(card.settings().failed());
  if (all_sensors ? !lacking.empty() : lacking.size() == sensor_names.size() && !tells_of_stops)
    return InvalidArgument("the rows lack sensors that the model has: ", ListChoices(lacking));
  return readings;
}

void FailureModel::Assess(const Condition& condition, const v1::Windows& windows,
                          v1::MachineRisk& risk) const {
  risk.set_readings(condition.readings);
  if (condition.readings == 0) return;
  learning::Matrix x(1, 2 * sensor_names.size() + kOtherFeatures);
  Describe(sensors(), condition, saved.time_is_age(), x.data());
  AddIndex(saved.index(), x);
  const double score = forest.Predict(x)[0], unit = SecondsIn(windows.unit());
  const LifeCurve curve(condition.readings > sensors().settling() ? saved.survival() : saved.early_survival(),
                        score);

  risk.set_time(datasets::TimeAsText(condition.time, saved.dated()));
  for (const double length : windows.lengths())
    risk.add_probabilities(Rounded(curve.FailsWithin(length * unit)));
  const double share = (score - saved.failing_score()) / (saved.healthy_score() - saved.failing_score());
  risk.set_health(std::round(1000 * std::clamp(share, 0.0, 1.0)) / 10);
  if (const auto time = curve.Quantile(0.1)) risk.set_remaining_lower(Rounded(*time / unit));
  if (const auto time = curve.Quantile(0.5)) risk.set_remaining(Rounded(*time / unit));
  if (const auto time = curve.Quantile(0.9)) risk.set_remaining_upper(Rounded(*time / unit));

  AddFlags(*this, condition, risk);
  if (saved.uses_age() && x(0, 2 * sensor_names.size() + kAge) > 1.2 * saved.longest_life())
    risk.add_flags("older than any machine in training");
  if (!risk.has_remaining_upper() && std::ranges::max(windows.lengths()) * unit > saved.longest_life())
    risk.add_flags("a window is longer than any history in training");
}

}  // namespace tundish::diagnosis::failure
