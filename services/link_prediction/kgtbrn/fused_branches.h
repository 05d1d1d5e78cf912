// The convolution and a branch for every entity at once, without a tensor of their features. This header does
// not include LibTorch.
#pragma once

#include <cstddef>

namespace tundish::link_prediction::kgtbrn {

inline constexpr int kRows = 128;
inline constexpr int kFilters = 16;
inline constexpr int kCapsuleWidth = 8;
// Entities that are stored side by side.
inline constexpr int kBlock = 16;

// A feature is max(0, offset + slope × the candidate's value in that row).
struct FusedQuery {
  // [blocks, kRows, kBlock]: the projected entities.
  const float* entities;
  size_t blocks;
  // [kRows, kFilters]: what the given entity, the relation and the bias give each filter. [kFilters].
  const float* offsets;
  const float* slopes;
  bool capsule;
  // [kRows × kFilters, 1], or [kRows × kFilters, kCapsuleWidth] for the capsule.
  const float* outputs;
  float capsule_scale;
};

// `scores` is [blocks × kBlock].
void ScoreFused(const FusedQuery& query, float* scores);

}  // namespace tundish::link_prediction::kgtbrn
