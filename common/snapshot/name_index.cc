#include "common/snapshot/name_index.h"

#include <algorithm>

#include "common/snapshot/name_key.h"

namespace tundish::snapshot {

NameIndex::NameIndex(std::vector<Text> texts, absl::flat_hash_set<std::string_view> type_keys)
    : texts_(std::move(texts)), type_keys_(std::move(type_keys)) {
  keys_.reserve(texts_.size());
  for (uint32_t i = 0; i < texts_.size(); ++i) {
    keys_.emplace_back(HashOf(KeyOf(WordsOf(texts_[i].text))), i);
    may_have_.set(keys_.back().first % may_have_.size());
  }
  std::ranges::sort(keys_);
}

void NameIndex::FindKey(std::u32string_view key, size_t hash, std::vector<const Text*>& found) const {
  if (!may_have_[hash % may_have_.size()]) return;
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
