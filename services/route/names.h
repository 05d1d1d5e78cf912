#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>
#include <vector>

namespace tundish::route {

// Words numbered in the order in which they come. Spellings that differ in letter case and spaces are one
// word.
class Names {
 public:
  static constexpr int kNone = -1;

  int Add(std::string_view name);
  int Find(std::string_view name) const;

  const std::string& operator[](int number) const { return all_[number]; }
  const std::vector<std::string>& all() const { return all_; }
  int size() const { return all_.size(); }

 private:
  std::vector<std::string> all_;
  // By each spelling that was added, and by its key.
  absl::flat_hash_map<std::string, int> numbers_;
};

// Punctuation stays, since "Line 1.1" is not "Line 11".
std::string NameKey(std::string_view name);

}  // namespace tundish::route
