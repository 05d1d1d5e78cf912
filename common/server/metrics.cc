#include "common/server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include "common/base/address.h"
#include "common/base/status.h"

namespace tundish::server {

struct Metrics::State {
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  prometheus::Family<prometheus::Counter>& requests = prometheus::BuildCounter()
                                                          .Name("tundish_requests_total")
                                                          .Help("Calls, by method and status code.")
                                                          .Register(*registry);
  prometheus::Family<prometheus::Histogram>& durations = prometheus::BuildHistogram()
                                                             .Name("tundish_request_duration_seconds")
                                                             .Help("Time to answer, by method.")
                                                             .Register(*registry);
  std::optional<prometheus::Exposer> exposer;

  // Looking a series up in its family allocates, which would show in the time of a short call.
  std::mutex mutex;
  absl::flat_hash_map<std::string,
                      std::map<absl::StatusCode, std::pair<prometheus::Counter*, prometheus::Histogram*>>>
      series;
};

Metrics::Metrics() : state_(std::make_unique<State>()) {}
Metrics::~Metrics() = default;

absl::Status Metrics::Expose(const std::string& address) {
  RETURN_IF_ERROR(Address::Parse(address).status());
  try {
    state_->exposer.emplace(address, 2).RegisterCollectable(state_->registry);
  } catch (const std::exception&) {
    return FailedPrecondition("cannot serve metrics on ", address, "; is the port in use?");
  }
  return absl::OkStatus();
}

void Metrics::CountRequest(const std::string& method, absl::StatusCode code, absl::Duration took) {
  static const prometheus::Histogram::BucketBoundaries bounds_seconds = {
      0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60};
  const std::lock_guard lock(state_->mutex);
  auto& [count, duration] = state_->series[method][code];
  if (count == nullptr) {
    count = &state_->requests.Add({{"method", method}, {"code", absl::StatusCodeToString(code)}});
    duration = &state_->durations.Add({{"method", method}}, bounds_seconds);
  }
  count->Increment();
  duration->Observe(absl::ToDoubleSeconds(took));
}

void Metrics::SetGauge(const std::string& name, const std::string& help, const Labels& labels, double value) {
  prometheus::BuildGauge().Name(name).Help(help).Register(*state_->registry).Add(labels).Set(value);
}

}  // namespace tundish::server
