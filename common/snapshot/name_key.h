// How near two names are, as people type them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tundish::snapshot {

// Thai to Khmer, and the scripts of China, Japan and Korea, where few characters make a word.
bool IsDense(char32_t c);

std::vector<std::u32string_view> SplitWords(std::u32string_view words);

// Folded words in American spelling, with one space between them.
std::u32string WordsOf(std::string_view text);

// The same without spaces, so that "centre line" is "centerline". A space between two digits stays.
std::u32string KeyOf(std::u32string_view words);

// Hashes of the distinct 2- and 3-grams of each word, or of its 1- and 2-grams in scripts without spaces.
std::vector<uint32_t> GramsOf(std::u32string_view words);

// Insertions, deletions, replacements and swaps of neighbours that turn one into the other.
int EditDistance(std::u32string_view a, std::u32string_view b);

// From 0 to 1, and 1 only for equal keys. A name that holds all of the query's words scores above 0.5.
double Similarity(std::u32string_view query_words, std::u32string_view name_words);

// True if the two differ by one slip in one long word, which makes them the same name. A digit, a short word
// or a Chinese character is never taken for a slip: "pump 1" is not "pump 2".
bool DifferByATypo(std::u32string_view a_words, std::u32string_view b_words);

}  // namespace tundish::snapshot
