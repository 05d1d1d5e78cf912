// The limits that the docs state, each with a command that reaches it.
#pragma once

#include <functional>

#include "tests/limits/bench.h"

namespace tundish::test {

struct Trial {
  std::string name;
  // The most that must work. 0 for a file that is only a bomb.
  int64_t most = 0;
  // What the refusal of one more must say.
  std::string refusal;
  std::function<Words(const Bench&, int64_t count)> command;
  std::function<void(const Bench&)> prepare;
};

// Those that take a fraction of a second.
std::vector<Trial> QuickTrials();
// Those that take up to minutes and gigabytes.
std::vector<Trial> LargeTrials();
// The same for units and routes.
std::vector<Trial> QuickPlantTrials();
std::vector<Trial> LargePlantTrials();
// Small files that unpack into more than the limits allow.
std::vector<Trial> QuickBombs();
std::vector<Trial> LargeBombs();

}  // namespace tundish::test
