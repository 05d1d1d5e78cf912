// Names with simulated typos and abbreviations, and how many of them a running service finds. Shared with the
// benchmarks.
#pragma once

#include <map>
#include <random>
#include <set>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/client/client.h"
#include "tundish/graph/v1/fusion.pb.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::test {

// One letter, not the first, is dropped, doubled, swapped with the next, replaced by any other, or gets any
// other before it.
inline std::string WithTypo(std::string word, std::mt19937& random) {
  const size_t at = 1 + random() % (word.size() - 1);
  const char any = 'a' + random() % 26;
  switch (random() % 5) {
    case 0:
      return word.erase(at, 1);
    case 1:
      return word.insert(at, 1, word[at]);
    case 2:
      std::swap(word[std::min(at, word.size() - 2)], word[std::min(at + 1, word.size() - 1)]);
      return word;
    case 3:
      return word.replace(at, 1, 1, any);
    default:
      return word.insert(at, 1, any);
  }
}

// Its first three or four letters, or all but its later vowels.
inline std::string Shortened(const std::string& word, std::mt19937& random) {
  if (random() % 2 == 0) return word.substr(0, std::min<size_t>(3 + random() % 2, word.size() - 2));
  std::string kept(1, word[0]);
  std::ranges::copy_if(word.substr(1), std::back_inserter(kept),
                       [](char c) { return !absl::StrContains("aeiou", c); });
  return kept;
}

// Six in ten have a typo in a word of four letters or more, and the others an abbreviation of a word of five
// or more, or, for one in four of those with three words, initials. "" if the name has no such word.
inline std::string Disguised(const std::string& name, std::mt19937& random) {
  std::vector<std::string> words = absl::StrSplit(name, ' ');
  const bool typo = random() % 10 < 6;
  if (!typo && words.size() >= 3 && random() % 4 == 0)
    return absl::StrJoin(
        words, "", [](std::string* text, const std::string& word) { *text += absl::ascii_toupper(word[0]); });
  std::vector<std::string*> long_words;
  for (std::string& word : words) {
    if (word.size() >= (typo ? 4 : 5) && std::ranges::all_of(word, absl::ascii_isalpha))
      long_words.push_back(&word);
  }
  if (long_words.empty()) return "";
  std::string& word = *long_words[random() % long_words.size()];
  word = typo ? WithTypo(word, random) : Shortened(word, random);
  return absl::StrJoin(words, " ");
}

// The same for names that differ only in spaces, punctuation and plurals, which real lists have plenty of.
inline std::string Thing(const std::string& name) {
  std::string thing;
  for (std::string_view word : absl::StrSplit(Folded(name), ' ')) {
    if (!word.ends_with("ss") && !absl::ConsumeSuffix(&word, "ies")) absl::ConsumeSuffix(&word, "s");
    if (!absl::ConsumeSuffix(&word, "e")) absl::ConsumeSuffix(&word, "y");
    thing += word;
  }
  return thing;
}

struct FusionScore {
  int seeded = 0, proposed = 0, right = 0;
  std::vector<std::string> wrong, missed;

  double recall() const { return static_cast<double>(right) / seeded; }
  double precision() const { return static_cast<double>(right) / proposed; }
};

// Makes a graph of bare names: one of each thing, and a disguised twin of about three in ten. Any pair that
// was not seeded counts as wrong, even if the two are the same in truth.
inline absl::Status AddFusionScore(const client::Client& service, const std::string& graph,
                                   const std::vector<std::string>& names, uint32_t seed, FusionScore& score) {
  std::mt19937 random(seed);
  std::map<std::string, std::string> things;
  for (const std::string& name : names) things.emplace(Thing(name), name);
  std::vector<std::string> all;
  std::set<std::set<std::string>> twins;
  for (const auto& [thing, name] : std::map(things)) {
    all.push_back(name);
    const std::string twin = random() % 10 < 3 ? Disguised(name, random) : "";
    if (twin.empty() || !things.emplace(Thing(twin), twin).second) continue;
    all.push_back(twin);
    twins.insert({name, twin});
  }
  std::ranges::shuffle(all, random);
  Column column("name");
  for (const std::string& name : all) column.AddText(name);
  ASSIGN_OR_RETURN(const Table table, Table::Make("names.csv", {column}));
  graph::v1::ImportTableRequest import;
  import.set_graph(graph);
  import.set_layout(graph::v1::LAYOUT_ENTITIES);
  graph::v1::ImportTableResponse imported;
  RETURN_IF_ERROR(service.Upload(import, table, imported));
  graph::v1::FindDuplicatesRequest request;
  request.set_graph(graph);
  request.set_validate_only(true);
  graph::v1::FindDuplicatesResponse found;
  RETURN_IF_ERROR(service.Call(request, found));
  score.seeded += twins.size();
  score.proposed += found.total_size();
  for (const graph::v1::Duplicate& duplicate : found.duplicates()) {
    if (twins.erase({duplicate.merge().kept(), duplicate.merge().merged()}) > 0) {
      ++score.right;
    } else {
      score.wrong.push_back(absl::StrFormat("%s / %s %.2f", duplicate.merge().merged(),
                                            duplicate.merge().kept(), duplicate.score()));
    }
  }
  for (const std::set<std::string>& pair : twins) score.missed.push_back(absl::StrJoin(pair, " / "));
  return absl::OkStatus();
}

}  // namespace tundish::test
