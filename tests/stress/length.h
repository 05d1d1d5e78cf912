#pragma once

#include <absl/strings/numbers.h>

#include <cstdlib>
#include <iostream>

namespace tundish::test {

// tools/stress sets TUNDISH_STRESS_SEED, which asks for the long runs.
inline const char* const kStressSeed = std::getenv("TUNDISH_STRESS_SEED");

template <typename T>
T ShortOrLong(T in_tests, T in_stress) {
  return kStressSeed == nullptr ? in_tests : in_stress;
}

inline uint32_t StressSeed() {
  uint32_t seed = 1;
  if (kStressSeed != nullptr && !absl::SimpleAtoi(kStressSeed, &seed)) std::abort();
  return seed;
}

// A line of what a run measured.
template <typename... Parts>
void Say(const Parts&... parts) {
  std::cout << absl::StrCat("  ", parts..., "\n") << std::flush;
}

}  // namespace tundish::test
