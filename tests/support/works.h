// A simulated steelworks of any size: its files, and the commands that give a stack a model of each kind.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/stack.h"

namespace tundish::test {

struct WorksSize {
  int facts, coils, heats, motors;
  // In each file of questions.
  int rows;
  int link_budget_seconds;
  uint32_t seed = 1;
};

inline constexpr WorksSize kSmallWorks = {
    .facts = 150, .coils = 300, .heats = 40, .motors = 12, .rows = 1, .link_budget_seconds = 1};

struct SetUpStep {
  std::string name;
  std::string_view process;
  // Without `tundish`.
  std::vector<std::string> command;
};

class Works {
 public:
  static absl::StatusOr<Works> Simulate(const WorksSize& size);

  const WorksSize& size() const { return size_; }
  std::string File(std::string_view name) const { return folder_.path() / name; }

  // Entities of the graph "g". The cause leads to the defect.
  const std::string& cause() const { return cause_; }
  const std::string& defect() const { return defect_; }

  std::vector<SetUpStep> Imports() const;
  // Each makes the next version of the model "g" in its process, or of "motors".
  std::vector<SetUpStep> Trainings() const;
  // Runs all of those.
  absl::Status SetUp(const Stack& stack) const;

 private:
  Works(TemporaryFolder folder, const WorksSize& size) : folder_(std::move(folder)), size_(size) {}

  absl::Status WriteGraph();
  absl::Status WriteSimulated(std::string_view name, std::vector<std::string> arguments,
                              int rows = INT32_MAX) const;

  TemporaryFolder folder_;
  WorksSize size_;
  std::string cause_, defect_;
};

}  // namespace tundish::test
