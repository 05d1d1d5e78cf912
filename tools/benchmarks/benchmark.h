// A benchmark measures Tundish and a peer in one run, and reports them side by side.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/support/paths.h"

namespace tundish::bench {

struct Figure {
  std::string what;
  std::string unit;
  double tundish = 0;
  // Empty where there is no peer.
  std::string peer_name;
  double peer = 0;
  bool higher_is_better = false;
  // The least advantage over the peer that is aimed at (2: twice as good), or a bound on the figure itself.
  std::optional<double> wanted_advantage;
  std::optional<double> bound;
};

// Prints a line at once. A missed target is marked and counted; only an error fails the run.
void Report(const Figure& figure);

// Makes a benchmark known, from a static variable: `const bool registered = Register("import", Import);`
bool Register(const std::string& name, absl::Status (*run)());

absl::StatusOr<double> Seconds(absl::FunctionRef<absl::Status()> work);
double Median(std::vector<double> values);
absl::StatusOr<double> MedianSeconds(int runs, absl::FunctionRef<absl::Status()> work);

}  // namespace tundish::bench
