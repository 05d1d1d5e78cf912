#include "common/snapshot/name_index.h"

#include <algorithm>

#include "common/snapshot/name_key.h"

namespace tundish::snapshot {

NameIndex::NameIndex(std::vector<Text> texts) : texts_(std::move(texts)) {
  keys_.reserve(texts_.size());
  for (uint32_t i = 0; i < texts_.size(); ++i) {
    keys_.emplace_back(std::hash<std::u32string_view>()(KeyOf(WordsOf(texts_[i].text))), i);
  }
  std::ranges::sort(keys_);
}

void NameIndex::FindKey(std::u32string_view key, std::vector<const Text*>& found) const {
  const size_t hash = std::hash<std::u32string_view>()(key);
  for (const auto& [same_hash, i] :
       std::ranges::equal_range(keys_, hash, {}, [](const auto& entry) { return entry.first; })) {
    if (KeyOf(WordsOf(texts_[i].text)) == key) found.push_back(&texts_[i]);
  }
}

void NameIndex::FindGrams(std::span<const uint32_t> grams,
                          absl::FunctionRef<void(const Text&, int, int)> visit) const {
  std::call_once(has_grams_, [this] {
    for (uint32_t i = 0; i < texts_.size(); ++i) {
      const std::vector<uint32_t> own = GramsOf(WordsOf(texts_[i].text));
      for (const uint32_t gram : own) grams_.texts[gram].push_back(i);
      grams_.counts.push_back(own.size());
    }
  });
  std::vector<uint16_t> shared(texts_.size());
  for (const uint32_t gram : grams) {
    const auto found = grams_.texts.find(gram);
    if (found == grams_.texts.end()) continue;
    for (const uint32_t i : found->second) ++shared[i];
  }
  for (uint32_t i = 0; i < texts_.size(); ++i) {
    if (shared[i] > 0) visit(texts_[i], shared[i], grams_.counts[i]);
  }
}

}  // namespace tundish::snapshot
