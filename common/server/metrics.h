#pragma once

#include <absl/status/status.h>
#include <absl/time/time.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace tundish::server {

// A process's Prometheus metrics. Label values must come from bounded sets, never from users. Thread-safe.
class Metrics {
 public:
  using Labels = std::map<std::string, std::string>;

  Metrics();
  ~Metrics();

  // Serves http://ADDRESS/metrics until this goes.
  absl::Status Expose(const std::string& address);

  // Feeds tundish_requests_total and tundish_request_duration_seconds.
  void CountRequest(const std::string& method, absl::StatusCode code, absl::Duration took);

  void SetGauge(const std::string& name, const std::string& help, const Labels& labels, double value);

 private:
  struct State;
  const std::unique_ptr<State> state_;
};

}  // namespace tundish::server
