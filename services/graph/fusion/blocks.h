#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace tundish::graph {

// Names by a key. Nearly every key that is asked for has none, which a Bloom filter tells from the cache.
class Blocks {
 public:
  struct Entry {
    uint64_t key;
    uint32_t name;
    auto operator<=>(const Entry&) const = default;
  };

  // Keeps the keys that have at least `least` names, and the first few names of each. `entries` are sorted.
  explicit Blocks(std::span<const Entry> entries = {}, size_t least = 1) {
    constexpr size_t kLargest = 8;
    while (!entries.empty()) {
      const size_t size =
          std::ranges::find_if(entries, [&](const Entry& entry) { return entry.key != entries[0].key; }) -
          entries.begin();
      if (size >= least)
        entries_.insert(entries_.end(), entries.begin(), entries.begin() + std::min(size, kLargest));
      entries = entries.subspan(size);
    }
    filter_.resize(std::bit_ceil(entries_.size() / 4 + 1));
    for (const Entry& entry : entries_) filter_[Slot(entry.key)] |= Bits(entry.key);
  }

  std::span<const Entry> Find(uint64_t key) const {
    if ((filter_[Slot(key)] & Bits(key)) != Bits(key)) return {};
    return std::ranges::equal_range(entries_, key, {}, &Entry::key);
  }

 private:
  static uint64_t Mixed(uint64_t key) { return (key ^ key >> 32) * 0xD6E8FEB86659FD93; }
  size_t Slot(uint64_t key) const { return Mixed(key) >> 20 & (filter_.size() - 1); }
  static uint64_t Bits(uint64_t key) {
    const uint64_t mixed = Mixed(key);
    return uint64_t{1} << (mixed >> 58) | uint64_t{1} << (mixed >> 52 & 63) |
           uint64_t{1} << (mixed >> 46 & 63);
  }

  std::vector<Entry> entries_;
  std::vector<uint64_t> filter_;
};

}  // namespace tundish::graph
