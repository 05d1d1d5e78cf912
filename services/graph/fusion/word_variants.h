// Which words of a graph's names may be other ways to write which others.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace tundish::graph {

struct WordUse {
  std::u32string text;
  // Names that have it.
  int names = 0;
};

struct Variant {
  enum class Kind { kPlural, kTypo, kAbbreviation };

  // The place of the word that it may stand for.
  uint32_t word;
  Kind kind;
  // Log odds that two names which differ only in this way, and have no other word, are one thing.
  float evidence;
};

// For each word, the likeliest few, best first. A word with a digit, a single letter, and a word that differs
// from another as opposites do, stand for nothing else. It takes time in proportion to the number of words.
std::vector<std::vector<Variant>> FindVariants(std::span<const WordUse> words);

}  // namespace tundish::graph
