#pragma once

#include "common/datasets/stores.h"
#include "common/learning/forest.h"
#include "services/diagnosis/failure/sensors.h"

namespace tundish::diagnosis::failure {

// Immutable, so safe to share between threads.
struct FailureModel : datasets::LearntModel {
  static constexpr std::string_view kPurpose = "predicts failures";

  // `body` is a stored::Model.
  static absl::StatusOr<std::shared_ptr<FailureModel>> Load(std::string_view body);

  // The windows that are asked for or else the card's, with their unit.
  absl::StatusOr<v1::Windows> Resolve(const v1::Windows& asked) const;

  // Also fails if the frame has none of the sensors, or with `all_sensors` if it lacks one.
  absl::StatusOr<Readings> Read(const datasets::Frame& frame, bool all_sensors,
                                std::span<const std::string_view> ids = {}) const;

  // Fills all but the machine's name and state. `windows` are resolved.
  void Assess(const Condition& condition, const v1::Windows& windows, v1::MachineRisk& risk) const;

  const stored::Sensors& sensors() const { return saved.sensors(); }

  stored::Model saved;
  v1::FailureCard card;
  learning::Forest forest;
  std::vector<std::string> sensor_names;
  // Two versions with the same one filter alike.
  std::string filter_sha256;
};

}  // namespace tundish::diagnosis::failure
