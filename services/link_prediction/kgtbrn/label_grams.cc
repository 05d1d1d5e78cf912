#include "services/link_prediction/kgtbrn/label_grams.h"

#include <algorithm>
#include <string>

#include "common/base/text.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

// Bounds the cost of an entity whose name is a paragraph.
constexpr size_t kMaxCharacters = 128;

}  // namespace

std::vector<int32_t> GramBuckets(std::string_view label) {
  const std::u32string text = U' ' + CodePoints(Folded(label)).substr(0, kMaxCharacters) + U' ';
  std::vector<int32_t> buckets;
  for (size_t start = 0; start < text.size(); ++start) {
    // FNV-1a over code points.
    uint32_t hash = 2166136261;
    bool dense = false;
    for (size_t length = 1; start + length <= text.size(); ++length) {
      const char32_t last = text[start + length - 1];
      hash = (hash ^ last) * 16777619;
      dense = dense || IsDense(last);
      if (length > (dense ? 3 : 5)) break;
      if (dense || length >= 3) buckets.push_back((hash ^ hash >> 15) % kGramBuckets);
    }
  }
  std::ranges::sort(buckets);
  buckets.erase(std::ranges::unique(buckets).begin(), buckets.end());
  return buckets;
}

}  // namespace tundish::link_prediction::kgtbrn
