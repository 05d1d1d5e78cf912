#include "services/link_prediction/kgtbrn/fused_branches.h"

#include "common/learning/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "services/link_prediction/kgtbrn/fused_branches.cc"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tundish::link_prediction::kgtbrn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kBlock> kTag;
using Lanes = hn::Vec<decltype(kTag)>;

// A lane is an entity. The connection branch has one output, which it spreads over the sums so that none
// waits for the last.
template <bool kCapsule>
HWY_INLINE Lanes ScoreLanes(const FusedQuery& query, const float* entities) {
  Lanes sums[kCapsuleWidth];
  for (Lanes& sum : sums) sum = hn::Zero(kTag);
  const float* output = query.outputs;
  const float* offset = query.offsets;
  for (int row = 0; row < kRows; ++row, entities += kBlock) {
    const Lanes values = hn::LoadU(kTag, entities);
    HWY_UNROLL(16)
    for (int filter = 0; filter < kFilters; ++filter) {
      const Lanes feature = hn::Max(
          hn::MulAdd(values, hn::Set(kTag, query.slopes[filter]), hn::Set(kTag, *offset++)), hn::Zero(kTag));
      HWY_UNROLL(8)
      for (int i = 0; i < (kCapsule ? kCapsuleWidth : 1); ++i) {
        Lanes& sum = sums[kCapsule ? i : filter % kCapsuleWidth];
        sum = hn::MulAdd(feature, hn::Set(kTag, *output++), sum);
      }
    }
  }
  Lanes total = hn::Zero(kTag);
  for (const Lanes& sum : sums) total = total + (kCapsule ? sum * sum : sum);
  return kCapsule ? hn::Set(kTag, query.capsule_scale) * total / (hn::Set(kTag, 1) + total) : total;
}

void Score(const FusedQuery& query, float* scores) {
  for (size_t first = 0; first < query.blocks * kBlock; first += hn::Lanes(kTag)) {
    const float* const entities = query.entities + first / kBlock * kRows * kBlock + first % kBlock;
    hn::StoreU(query.capsule ? ScoreLanes<true>(query, entities) : ScoreLanes<false>(query, entities), kTag,
               scores + first);
  }
}

}  // namespace
}  // namespace tundish::link_prediction::kgtbrn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tundish::link_prediction::kgtbrn {

HWY_EXPORT(Score);

void ScoreFused(const FusedQuery& query, float* scores) { HWY_DYNAMIC_DISPATCH(Score)(query, scores); }

}  // namespace tundish::link_prediction::kgtbrn
#endif
