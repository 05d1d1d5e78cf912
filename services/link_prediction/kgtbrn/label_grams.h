#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tundish::link_prediction::kgtbrn {

inline constexpr int kGramBuckets = 32'768;

// The scripts of China, Japan and Korea, where one character says as much as several letters.
inline bool IsDense(char32_t c) { return c >= 0x2E80; }

// The buckets of a label's character n-grams, rising and without repeats: 1- to 3-grams in scripts without
// spaces, 3- to 5-grams in others. Stored models depend on the result, so it must never change.
std::vector<int32_t> GramBuckets(std::string_view label);

}  // namespace tundish::link_prediction::kgtbrn
