// Text cut into sentences and words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tundish::graph {

// Lines that were wrapped belong to one sentence; short lines, as in a list or a log, are sentences of their
// own.
std::vector<std::string> SplitSentences(std::string_view text);

struct Token {
  // Points into the text.
  std::string_view text;
  // In code points.
  int start = 0;
  int end = 0;
};

// Words and marks. "non-return", "L/H", "2.5" and "<id>" are one token each, and so is a Chinese character.
std::vector<Token> Tokenise(std::string_view text);

// What "measured", "measures" and "measure" have in common. Stored text models depend on it.
std::string Stem(std::string_view word);

// The text from the first of some tokens to the last.
inline std::string_view TextOf(const Token& first, const Token& last) {
  return {first.text.begin(), last.text.end()};
}

}  // namespace tundish::graph
