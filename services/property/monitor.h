// How the live models are doing.
#pragma once

#include <map>
#include <string>

#include "common/server/metrics.h"
#include "services/property/stores.h"

namespace tundish::property {

absl::StatusOr<v1::GetLiveReportResponse> LiveReport(Stores& stores, const std::string& model);

// For one thread.
class Monitor {
 public:
  Monitor(Stores& stores, server::Metrics& metrics, absl::Duration keep_answers)
      : stores_(stores), metrics_(metrics), keep_answers_(keep_answers) {}

  // Updates the metrics, starts retraining where enough outcomes have come, and drops old answers. Logs what
  // fails.
  void Check();

 private:
  absl::Status Check(const std::string& model, bool with_metrics);

  Stores& stores_;
  server::Metrics& metrics_;
  const absl::Duration keep_answers_;
  absl::Time pruned_ = absl::InfinitePast();
  // The last retraining that was asked for, by model.
  std::map<std::string, std::string> requests_;
};

}  // namespace tundish::property
