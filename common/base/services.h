// The suite's processes, and where they listen unless told otherwise.
#pragma once

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace tundish {

inline constexpr int kDefaultPort = 7400;

// In the order of their ports. The gateway calls all but the first and the last.
inline constexpr std::array<std::string_view, 8> kProcesses = {
    "gateway",   "graph", "link_prediction",     "property",
    "diagnosis", "route", "reasoning_evaluator", "rule_miner"};

// Those that have jobs and models.
inline constexpr std::array<std::string_view, 6> kTrainingProcesses = {
    "graph", "link_prediction", "property", "diagnosis", "route", "reasoning_evaluator"};

// Those that have datasets and log their answers.
inline constexpr std::array<std::string_view, 3> kLearningProcesses = {"property", "diagnosis", "route"};

inline int PortOf(std::string_view process, int first_port = kDefaultPort) {
  return first_port + (std::ranges::find(kProcesses, process) - kProcesses.begin());
}

inline int MetricsPortOf(std::string_view process, int first_port = kDefaultPort) {
  return PortOf(process, first_port) + 10;
}

inline std::string Loopback(int port) { return absl::StrCat("127.0.0.1:", port); }

// As programs and flags spell it: link-prediction.
inline std::string Dashed(std::string_view process) {
  std::string name(process);
  std::ranges::replace(name, '_', '-');
  return name;
}

}  // namespace tundish
