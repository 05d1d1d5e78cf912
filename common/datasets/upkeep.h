// What a process that learns from rows does besides answering.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "common/datasets/stores.h"

namespace tundish::datasets {

// Sets the metrics of one live model.
using Gauges = std::function<absl::Status(const std::string& model)>;

// For one thread.
class Upkeep {
 public:
  Upkeep(Stores& stores, absl::Duration keep_answers, Gauges gauges)
      : stores_(stores), keep_answers_(keep_answers), gauges_(std::move(gauges)) {}

  // Updates the metrics, starts retraining where enough new rows have come, and drops old answers. Logs what
  // fails.
  void Check();

 private:
  absl::Status RetrainIfDue(const std::string& model);

  Stores& stores_;
  const absl::Duration keep_answers_;
  const Gauges gauges_;
  absl::Time pruned_ = absl::InfinitePast();
  // The last retraining that was asked for, by model.
  std::map<std::string, std::string> requests_;
};

}  // namespace tundish::datasets
