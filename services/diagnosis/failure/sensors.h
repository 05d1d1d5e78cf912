// A machine's sensors: filtering their readings, and describing the result to the trees.
#pragma once

#include <span>

#include "common/learning/statistics.h"
#include "services/diagnosis/failure/kalman.h"
#include "services/diagnosis/failure/preparation.h"
#include "services/diagnosis/failure/stored.pb.h"

namespace tundish::diagnosis::failure {

// What is known of a machine after some readings of one life.
struct Condition {
  explicit Condition(int sensors) : tracks(sensors) {}

  std::vector<Track> tracks;
  double first_time = NAN, time = NAN;
  int readings = 0;
  bool after_repair = false;
  // The sensor whose latest reading is far outside the training data, or -1.
  int outside = -1;
};

// Each sensor's filter is the one that best predicts its next reading.
stored::Sensors FitSensors(const Prepared& prepared);

// `time` is not before the condition's. A sensor that has been read at that time already is not read again.
void Advance(const stored::Sensors& sensors, double time, std::span<const double> values,
             Condition& condition);

// False if the sensor has never been read, or has fallen silent.
bool IsCurrent(const stored::Sensor& sensor, const Track& track, double time);

// A row of features has the sensors' levels and then their slopes, in standard deviations, then these.
enum Feature { kReadingCount, kAge, kIndexLevel, kIndexSlope, kOtherFeatures };

// Fills all but the index. A sensor that is not current gets what the others make likeliest.
void Describe(const stored::Sensors& sensors, const Condition& condition, bool time_is_age, float* features);

// Fills the index of each row.
void AddIndex(std::span<const float> weights, learning::Matrix& features);

}  // namespace tundish::diagnosis::failure
