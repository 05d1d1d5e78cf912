#include <iostream>

#include "common/base/status.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {
namespace {

int missed = 0;

std::map<std::string, absl::Status (*)()>& Benchmarks() {
  static std::map<std::string, absl::Status (*)()> benchmarks;
  return benchmarks;
}

absl::Status RunAll(const std::vector<std::string>& chosen) {
  std::vector<std::string> names;
  for (const auto& [name, run] : Benchmarks()) names.push_back(name);
  for (const std::string& name : chosen) {
    if (!Benchmarks().contains(name)) return NoSuch("benchmark", name, names);
  }
  for (const std::string& name : chosen.empty() ? names : chosen) {
    std::cout << name << '\n' << std::flush;
    RETURN_IF_ERROR(Benchmarks()[name]());
  }
  return absl::OkStatus();
}

}  // namespace

void Report(const Figure& figure) {
  std::string line = absl::StrFormat("  %-58s %9.4g %-5s", figure.what, figure.tundish, figure.unit);
  const double advantage =
      figure.higher_is_better ? figure.tundish / figure.peer : figure.peer / figure.tundish;
  if (!figure.peer_name.empty())
    absl::StrAppendFormat(&line, " | %s: %.4g | advantage %.2fx", figure.peer_name, figure.peer, advantage);
  const auto judge = [&](bool met, std::string_view target) {
    absl::StrAppend(&line, " | target ", target, met ? ": met" : ": MISSED");
    missed += met ? 0 : 1;
  };
  if (figure.wanted_advantage)
    judge(advantage >= *figure.wanted_advantage, absl::StrCat(*figure.wanted_advantage, "x"));
  if (figure.bound)
    judge(figure.higher_is_better ? figure.tundish >= *figure.bound : figure.tundish <= *figure.bound,
          absl::StrCat(*figure.bound));
  std::cout << line << '\n' << std::flush;
}

bool Register(const std::string& name, absl::Status (*run)()) {
  return Benchmarks().emplace(name, run).second;
}

absl::StatusOr<double> Seconds(absl::FunctionRef<absl::Status()> work) {
  const auto start = std::chrono::steady_clock::now();
  RETURN_IF_ERROR(work());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

absl::StatusOr<double> MedianSeconds(int runs, absl::FunctionRef<absl::Status()> work) {
  std::vector<double> seconds(runs);
  for (double& taken : seconds) {
    ASSIGN_OR_RETURN(taken, Seconds(work));
  }
  return Median(seconds);
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace tundish::bench

int main(int argc, char** argv) {
  const absl::Status status = tundish::bench::RunAll({argv + 1, argv + argc});
  if (!status.ok()) std::cerr << status.message() << '\n';
  std::cout << "Targets missed: " << tundish::bench::missed << '\n';
  return status.ok() ? 0 : 1;
}
