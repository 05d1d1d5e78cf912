#include "services/diagnosis/failure/sensors.h"

#include <Eigen/Cholesky>

#include "common/learning/splits.h"

namespace tundish::diagnosis::failure {
namespace {

constexpr int kMostRows = 50'000;

// A glitch such as 9999 would otherwise stay in the filter for long.
double Bounded(const stored::Sensor& sensor, double value) {
  const double span = sensor.highest() - sensor.lowest();
  return std::clamp(value, sensor.lowest() - span, sensor.highest() + span);
}

std::pair<double, double> MeanAndDeviation(const std::vector<double>& values) {
  if (values.empty()) return {0, 0};
  const auto x = Eigen::ArrayXd::Map(values.data(), values.size());
  return {x.mean(), std::sqrt((x - x.mean()).square().mean())};
}

// Calls `visit` with each of a sensor's readings in a life, and its time.
template <typename Visit>
void ForEachReading(const Prepared& prepared, const Life& life, const datasets::Series& series, Visit visit) {
  double last = NAN;
  for (const int row : life.rows) {
    const double time = prepared.readings.rows[row].time;
    if (!std::isnan(series.numbers[row]) && time != last) visit(last = time, series.numbers[row]);
  }
}

void Measure(const Prepared& prepared, const datasets::Series& series, stored::Sensor& sensor) {
  std::vector<double> all, early, steps;
  for (const Life& life : prepared.lives) {
    double last = NAN;
    ForEachReading(prepared, life, series, [&](double time, double value) {
      all.push_back(value);
      if (time - life.start <= prepared.usual_life / 4) early.push_back(value);
      if (!std::isnan(last)) steps.push_back(time - last);
      last = time;
    });
  }
  sensor.set_step(steps.empty() ? prepared.usual_life : Median(std::move(steps)));
  if (all.empty()) all = {0};
  std::ranges::sort(all);
  const size_t cut = all[all.size() / 1000] < all[all.size() - 1 - all.size() / 1000] ? all.size() / 1000 : 0;
  sensor.set_lowest(all[cut]);
  sensor.set_highest(all[all.size() - 1 - cut]);
  for (std::vector<double>* values : {&all, &early}) {
    for (double& value : *values) value = Bounded(sensor, value);
  }
  const auto [mean, deviation] = MeanAndDeviation(all);
  const auto [healthy_mean, healthy_deviation] = MeanAndDeviation(early.empty() ? all : early);
  sensor.set_mean(mean);
  sensor.set_deviation(deviation > 0 ? deviation : 1);
  sensor.set_healthy_mean(healthy_mean);
  sensor.set_healthy_deviation(std::max(healthy_deviation, sensor.deviation() / 100));
}

double BestAgility(const Prepared& prepared, const datasets::Series& series, const stored::Sensor& sensor) {
  std::pair<double, double> best = {INFINITY, 0};
  for (int power = -8; power <= 0; ++power) {
    const double agility = std::pow(10, power);
    double error = 0;
    int rows = 0;
    for (const Life& life : prepared.lives) {
      Track track;
      ForEachReading(prepared, life, series, [&](double time, double value) {
        error += std::pow(track.Update(time, Bounded(sensor, value), sensor.step(), agility), 2);
      });
      rows += life.rows.size();
      if (rows > kMostRows) break;
    }
    best = std::min(best, {error, agility});
  }
  return best.second;
}

Eigen::MatrixXf PrecisionOf(const Prepared& prepared, const stored::Sensors& sensors) {
  learning::Rows rows;
  for (const Life& life : prepared.lives) rows.insert(rows.end(), life.rows.begin(), life.rows.end());
  rows = learning::SampleOf(rows, kMostRows, 0);
  const int count = sensors.sensors_size();
  Eigen::MatrixXf scaled(rows.size(), count);
  for (int s = 0; s < count; ++s) {
    const stored::Sensor& sensor = sensors.sensors(s);
    for (int i = 0; i < rows.size(); ++i) {
      const double value = prepared.readings.sensors[s]->numbers[rows[i]];
      scaled(i, s) = std::isnan(value) ? 0 : (Bounded(sensor, value) - sensor.mean()) / sensor.deviation();
    }
  }
  const Eigen::MatrixXf identity = Eigen::MatrixXf::Identity(count, count);
  const Eigen::MatrixXf correlations = scaled.transpose() * scaled / rows.size() + 0.02F * identity;
  return correlations.llt().solve(identity);
}

}  // namespace

stored::Sensors FitSensors(const Prepared& prepared) {
  stored::Sensors sensors;
  for (const datasets::Series* series : prepared.readings.sensors) {
    stored::Sensor& sensor = *sensors.add_sensors();
    sensor.set_name(series->name);
    Measure(prepared, *series, sensor);
    sensor.set_agility(BestAgility(prepared, *series, sensor));
  }
  sensors.set_settling(std::clamp(prepared.usual_life / prepared.step / 4, 2.0, 300.0));
  const Eigen::MatrixXf precision = PrecisionOf(prepared, sensors);
  sensors.mutable_precision()->Assign(precision.data(), precision.data() + precision.size());
  return sensors;
}

void Advance(const stored::Sensors& sensors, double time, std::span<const double> values,
             Condition& condition) {
  if (condition.readings == 0) condition.first_time = time;
  if (std::exchange(condition.time, time) != time) ++condition.readings;
  for (int s = 0; s < values.size(); ++s) {
    const stored::Sensor& sensor = sensors.sensors(s);
    if (std::isnan(values[s]) || condition.tracks[s].time == time) continue;
    const double value = Bounded(sensor, values[s]);
    condition.tracks[s].Update(time, value, sensor.step(), sensor.agility());
    if (value != values[s] || condition.outside == s) condition.outside = value != values[s] ? s : -1;
  }
}

bool IsCurrent(const stored::Sensor& sensor, const Track& track, double time) {
  return time - track.time <= 2 * kStopSteps * sensor.step();
}

void Describe(const stored::Sensors& sensors, const Condition& condition, bool time_is_age, float* features) {
  const int count = sensors.sensors_size();
  auto state = Eigen::MatrixXf::Map(features, count, 2);
  std::vector<int> silent;
  for (int s = 0; s < count; ++s) {
    const stored::Sensor& sensor = sensors.sensors(s);
    const Track& track = condition.tracks[s];
    const bool current = IsCurrent(sensor, track, condition.time);
    state(s, 0) = current ? (track.level - sensor.mean()) / sensor.deviation() : 0;
    state(s, 1) = current ? track.slope / sensor.deviation() : 0;
    if (!current) silent.push_back(s);
  }
  if (!silent.empty()) {
    const auto precision = Eigen::MatrixXf::Map(sensors.precision().data(), count, count);
    const Eigen::MatrixXf among = precision(silent, silent),
                          with_all = precision(silent, Eigen::placeholders::all);
    const Eigen::MatrixXf likeliest = among.llt().solve(-with_all * state);
    state(silent, Eigen::placeholders::all) = likeliest;
  }
  features[2 * count + kReadingCount] = std::min(condition.readings, sensors.settling());
  features[2 * count + kAge] =
      condition.time - (time_is_age && !condition.after_repair ? 0 : condition.first_time);
}

void AddIndex(std::span<const float> weights, learning::Matrix& features) {
  const int count = weights.size();
  const auto index = Eigen::RowVectorXf::Map(weights.data(), count);
  for (auto row : features.rowwise()) {
    row[2 * count + kIndexLevel] = row.head(count).dot(index);
    row[2 * count + kIndexSlope] = row.segment(count, count).dot(index);
  }
}

}  // namespace tundish::diagnosis::failure
