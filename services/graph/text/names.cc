#include "services/graph/text/names.h"

#include <absl/strings/str_split.h>

#include "common/base/text.h"
#include "common/snapshot/name_key.h"
#include "common/snapshot/name_search.h"

namespace tundish::graph {
namespace {

using snapshot::EntityId;

constexpr int kLongestName = 14;

std::vector<EntityId> Named(const snapshot::Snapshot& graph, std::string_view text,
                            std::u32string_view words) {
  std::vector<snapshot::Match> matches;
  for (const std::u32string& form : Inflections(words)) {
    if (matches.empty()) matches = snapshot::WithKey(graph, form);
  }
  const auto prefer = [&](absl::FunctionRef<bool(const snapshot::Match&)> better) {
    if (std::ranges::any_of(matches, better)) std::erase_if(matches, std::not_fn(better));
  };
  prefer([&](const snapshot::Match& match) { return match.text == text; });
  prefer([&](const snapshot::Match& match) { return match.text == graph.Name(match.entity); });
  std::vector<EntityId> entities;
  for (const snapshot::Match& match : matches) {
    if (entities.empty() || entities.back() != match.entity) entities.push_back(match.entity);
  }
  return entities;
}

}  // namespace

WordSet::WordSet(std::string_view words) : words_(absl::StrSplit(words, ' ')) {}

std::vector<std::u32string> Inflections(std::u32string_view words) {
  std::vector<std::u32string> forms = {std::u32string(words)};
  const size_t last = words.size() - (words.rfind(U' ') + 1);
  if (last < 3 || words.back() < 'a' || words.back() > 'z') return forms;
  for (const auto& [ending, instead] : {std::pair<std::u32string_view, std::u32string_view>(U"s", U""),
                                        {U"es", U""},
                                        {U"ies", U"y"},
                                        {U"ing", U""}}) {
    if (words.ends_with(ending) && last >= ending.size() + 3)
      forms.emplace_back(words.substr(0, words.size() - ending.size())).append(instead);
  }
  if (words.back() == 'y') forms.emplace_back(words.substr(0, words.size() - 1)).append(U"ies");
  forms.emplace_back(words).append(
      words.ends_with(U"s") || words.ends_with(U"h") || words.ends_with(U"x") ? U"es" : U"s");
  return forms;
}

std::vector<EntityId> EntitiesNamed(const snapshot::Snapshot& graph, std::string_view text) {
  if (const auto exact = graph.FindEntity(text); exact && graph.Exists(graph.Survivor(*exact)))
    return {graph.Survivor(*exact)};
  return Trimmed(text).empty() ? std::vector<EntityId>() : Named(graph, text, snapshot::WordsOf(text));
}

std::vector<NameSpan> FindNames(const snapshot::Snapshot& graph, std::span<const Token> tokens) {
  static const WordSet ends_clause(". ; ? ! 。 ； ， \" “ ”");
  std::vector<std::u32string> words;
  for (const Token& token : tokens)
    words.push_back(Folded(token.text).empty() ? U"" : snapshot::WordsOf(token.text));
  std::vector<NameSpan> names;
  for (int start = 0; start < tokens.size(); ++start) {
    if (words[start].empty()) continue;
    std::u32string phrase;
    for (int last = start;
         last < std::min<int>(tokens.size(), start + kLongestName) && !ends_clause(tokens[last].text);
         ++last) {
      if (words[last].empty()) continue;
      phrase.append(last > start ? U" " : U"").append(words[last]);
      std::vector<EntityId> entities = Named(graph, TextOf(tokens[start], tokens[last]), phrase);
      if (!entities.empty()) names.push_back({start, last + 1, std::move(entities)});
    }
  }
  return names;
}

std::vector<NameSpan> LongestNames(std::vector<NameSpan> names) {
  std::ranges::stable_sort(names, {}, [](const NameSpan& name) { return name.start - name.end; });
  std::vector<NameSpan> chosen;
  for (NameSpan& name : names) {
    if (std::ranges::none_of(
            chosen, [&](const NameSpan& other) { return name.start < other.end && other.start < name.end; }))
      chosen.push_back(std::move(name));
  }
  std::ranges::sort(chosen, {}, &NameSpan::start);
  return chosen;
}

}  // namespace tundish::graph
