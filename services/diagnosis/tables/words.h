// The words that people put in a table of cases.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/datasets/frame.h"

namespace tundish::diagnosis {

// "yes", "x", "1", "absent" and the like.
std::optional<bool> ReadTick(std::string_view word);

bool MeansHealthy(std::string_view word);

// The same for words that differ only in case, accents and spacing, and for "90" and "90.0".
std::string KeyOf(std::string_view word);

// Numbers words in the order in which they come, and keeps the first spelling of each.
class WordList {
 public:
  int Add(const std::string& word);
  std::optional<int> Find(std::string_view word) const;
  const std::vector<std::string>& words() const { return words_; }

 private:
  std::vector<std::string> words_;
  absl::flat_hash_map<std::string, int> by_spelling_, by_key_;
};

}  // namespace tundish::diagnosis
