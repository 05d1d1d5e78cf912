#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace tundish::simulator {

// The standard library's distributions differ from one library to the next; its engines do not.
class Chance {
 public:
  explicit Chance(uint32_t seed) : engine_(seed) {}

  double Between(double low, double high) { return low + (high - low) * (engine_() + 0.5) / 4294967296.0; }

  double Near(double mean, double deviation) {
    const double radius = std::sqrt(-2 * std::log(Between(0, 1)));
    return mean + deviation * radius * std::cos(Between(0, 2 * M_PI));
  }

 private:
  std::mt19937 engine_;
};

}  // namespace tundish::simulator
