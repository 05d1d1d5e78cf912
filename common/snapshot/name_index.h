#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <bitset>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/snapshot/adjacency.h"

namespace tundish::snapshot {

// The names, labels and aliases of one page of entities, by key and by n-gram. Safe to share between threads.
class NameIndex {
 public:
  struct Text {
    EntityId entity;
    std::string_view text;
  };

  NameIndex(std::vector<Text> texts, absl::flat_hash_set<std::string_view> type_keys);

  static size_t HashOf(std::u32string_view key) { return std::hash<std::u32string_view>()(key); }
  // The texts with exactly this key.
  void FindKey(std::u32string_view key, size_t hash, std::vector<const Text*>& found) const;

  // True if an entity of the page has this type.
  bool HasType(std::string_view type_key) const { return type_keys_.contains(type_key); }

  // Calls `visit` for each text that has any of `grams`, with how many of them it has and how many it has in
  // all.
  void FindGrams(std::span<const uint32_t> grams,
                 absl::FunctionRef<void(const Text&, int shared, int own)> visit) const;

 private:
  struct Grams {
    // Positions in texts_, for each gram.
    absl::flat_hash_map<uint32_t, std::vector<uint32_t>> texts;
    std::vector<uint16_t> counts;
  };

  std::vector<Text> texts_;
  // Hashes of keys with positions in texts_, sorted.
  std::vector<std::pair<size_t, uint32_t>> keys_;
  // A bit for each hash: most pages lack a key, and this tells so with one miss of the cache.
  std::bitset<size_t{32} * kPageSize> may_have_;
  absl::flat_hash_set<std::string_view> type_keys_;
  // Only a name that is not found by its key needs these.
  mutable std::once_flag has_grams_;
  mutable Grams grams_;
};

}  // namespace tundish::snapshot
