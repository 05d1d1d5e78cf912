// A graph's names in running text.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <span>
#include <string>
#include <vector>

#include "common/snapshot/snapshot.h"
#include "services/graph/text/tokens.h"

namespace tundish::graph {

// Folded words, from one string with a space between each two.
class WordSet {
 public:
  explicit WordSet(std::string_view words);
  bool operator()(std::string_view folded) const { return words_.contains(folded); }

 private:
  absl::flat_hash_set<std::string_view> words_;
};

// The words, then the same with the last one in its other number or without "ing".
std::vector<std::u32string> Inflections(std::u32string_view words);

// The entities that have this name, label or alias, in some inflection. If one has exactly this text, only
// those.
std::vector<snapshot::EntityId> EntitiesNamed(const snapshot::Snapshot& graph, std::string_view text);

// Tokens from `start` up to `end` that are a name.
struct NameSpan {
  int start = 0;
  int end = 0;
  // More than one if the name is ambiguous.
  std::vector<snapshot::EntityId> entities;
};

// All of them, overlapping or not. None crosses a mark that ends a clause.
std::vector<NameSpan> FindNames(const snapshot::Snapshot& graph, std::span<const Token> tokens);

// The longest, and of the rest those that do not overlap; in the order of the text.
std::vector<NameSpan> LongestNames(std::vector<NameSpan> names);

}  // namespace tundish::graph
