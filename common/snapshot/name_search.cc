#include "common/snapshot/name_search.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/name_index.h"
#include "common/snapshot/name_key.h"
#include "common/snapshot/schema.h"

namespace tundish::snapshot {
namespace {

constexpr double kLeastScore = 0.35;
// Texts that n-grams pick for the slower, better comparison, beyond the number that is wanted.
constexpr int kShortlist = 200;

absl::Status CheckLength(std::string_view words) {
  return words.size() <= kMaxNameBytes ? absl::OkStatus()
                                       : InvalidArgument("a name can have at most 1,024 bytes");
}

void KeepBest(const Snapshot& snapshot, std::vector<Match>& matches, size_t count) {
  const auto better = [&](const Match& a, const Match& b) {
    if (a.score != b.score) return a.score > b.score;
    return std::pair(snapshot.FactCount(b.entity), snapshot.Name(a.entity)) <
           std::pair(snapshot.FactCount(a.entity), snapshot.Name(b.entity));
  };
  count = std::min(count, matches.size());
  std::ranges::partial_sort(matches, matches.begin() + count, better);
  matches.resize(count);
}

std::vector<Match> Busiest(const Snapshot& snapshot, int limit) {
  std::vector<Match> matches;
  for (EntityId entity = 0; entity < snapshot.entity_ids(); ++entity) {
    if (snapshot.Exists(entity)) matches.push_back({entity, snapshot.DisplayName(entity), 0});
  }
  KeepBest(snapshot, matches, limit);
  return matches;
}

std::vector<Match> Nearest(const Snapshot& snapshot, std::u32string_view words, int limit) {
  const std::vector<uint32_t> grams = GramsOf(words);
  const size_t shortlist = limit + kShortlist;
  std::vector<Match> matches;
  double cut = 0;
  for (int page = 0; page < snapshot.pages(); ++page) {
    snapshot.IndexOf(page).FindGrams(grams, [&](const NameIndex::Text& text, int shared, int own) {
      // Mostly how much of the query is found; among equals, the shorter text.
      const double score = 0.7 * shared / grams.size() + 0.3 * shared / own;
      if (score >= cut && snapshot.Exists(text.entity)) matches.push_back({text.entity, text.text, score});
    });
    if (matches.size() > shortlist) {
      KeepBest(snapshot, matches, shortlist);
      cut = matches.back().score;
    }
  }
  for (Match& match : matches)
    match.score = std::max(0.8 * match.score, Similarity(words, WordsOf(match.text)));
  KeepBest(snapshot, matches, matches.size());
  absl::flat_hash_set<EntityId> seen;
  std::erase_if(matches, [&](const Match& match) {
    return match.score < kLeastScore || !seen.insert(match.entity).second;
  });
  matches.resize(std::min<size_t>(matches.size(), limit));
  return matches;
}

// The words from the first one that is not part of asking why.
std::u32string_view WithoutQuestion(std::u32string_view words) {
  static const absl::flat_hash_set<std::u32string_view> asking = {
      U"why",  U"what",  U"is",     U"are",    U"do",      U"does",   U"we",     U"i",    U"get",
      U"have", U"there", U"the",    U"a",      U"an",      U"of",     U"for",    U"root", U"can",
      U"see",  U"cause", U"causes", U"caused", U"causing", U"reason", U"reasons"};
  size_t space = 0;
  while ((space = words.find(U' ')) != std::u32string_view::npos && asking.contains(words.substr(0, space))) {
    words.remove_prefix(space + 1);
  }
  return words;
}

// Drops the matches that do not satisfy `better`, if any does.
void Prefer(std::vector<Match>& matches, absl::FunctionRef<bool(const Match&)> better) {
  if (std::ranges::any_of(matches, better)) std::erase_if(matches, std::not_fn(better));
}

std::string ListNames(const Snapshot& snapshot, const std::vector<Match>& matches, bool labels) {
  std::vector<std::string> names;
  names.reserve(matches.size());
  for (const Match& match : matches)
    names.emplace_back(labels ? snapshot.DisplayName(match.entity) : snapshot.Name(match.entity));
  return ListChoices(names);
}

}  // namespace

std::vector<Match> WithKey(const Snapshot& snapshot, std::u32string_view words) {
  const std::u32string key = KeyOf(words);
  std::vector<const NameIndex::Text*> texts;
  const size_t hash = NameIndex::HashOf(key);
  for (int page = 0; page < snapshot.pages(); ++page) snapshot.IndexOf(page).FindKey(key, hash, texts);
  std::vector<Match> matches;
  for (const NameIndex::Text* text : texts) {
    if (snapshot.Exists(text->entity)) matches.push_back({text->entity, text->text, 1});
  }
  return matches;
}

bool HasType(const Snapshot& snapshot, std::string_view type_key) {
  for (int page = 0; page < snapshot.pages(); ++page) {
    if (snapshot.IndexOf(page).HasType(type_key)) return true;
  }
  return snapshot.schema().FindType(type_key).has_value();
}

absl::StatusOr<std::vector<Match>> Search(const Snapshot& snapshot, std::string_view query, int limit) {
  RETURN_IF_ERROR(CheckLength(query));
  return Trimmed(query).empty() ? Busiest(snapshot, limit) : Nearest(snapshot, WordsOf(query), limit);
}

absl::StatusOr<EntityId> Resolve(const Snapshot& snapshot, std::string_view words) {
  RETURN_IF_ERROR(CheckLength(words));
  std::string buffer;
  const std::string_view name = CanonicalName(words, buffer);
  if (name.empty()) return InvalidArgument("the name to look for is empty");
  if (const auto exact = snapshot.FindEntity(name); exact && snapshot.Exists(snapshot.Survivor(*exact)))
    return snapshot.Survivor(*exact);

  const std::u32string whole = WordsOf(name);
  const std::u32string_view subject = WithoutQuestion(whole);
  std::vector<Match> matches = WithKey(snapshot, whole);
  if (matches.empty() && subject != whole) matches = WithKey(snapshot, subject);
  if (matches.empty()) {
    const std::vector<Match> nearest = Nearest(snapshot, subject, 8);
    std::ranges::copy_if(nearest, std::back_inserter(matches),
                         [&](const Match& match) { return DifferByATypo(subject, WordsOf(match.text)); });
    if (matches.size() != 1) {
      return absl::NotFoundError(
          absl::StrCat("graph ", Quoted(snapshot.graph()), " has nothing called ", Quoted(name),
                       nearest.empty() ? ", nor anything like it" : "; the nearest names are: ",
                       ListNames(snapshot, nearest, true)));
    }
  }
  Prefer(matches, [&](const Match& match) { return match.text == name; });
  Prefer(matches, [&](const Match& match) { return match.text == snapshot.Name(match.entity); });
  matches.erase(std::ranges::unique(matches, {}, &Match::entity).begin(), matches.end());
  if (matches.size() == 1) return matches[0].entity;
  return InvalidArgument(Quoted(name), " fits ", matches.size(),
                         " entities; give the exact name of one: ", ListNames(snapshot, matches, false));
}

absl::StatusOr<RelationId> ResolveRelation(const Snapshot& snapshot, std::string_view name) {
  RETURN_IF_ERROR(CheckLength(name));
  std::string buffer;
  if (const auto exact = snapshot.FindRelation(CanonicalName(name, buffer))) return *exact;
  const std::u32string key = KeyOf(WordsOf(name));
  std::vector<std::string> choices;
  std::vector<RelationId> matches;
  for (RelationId id = 0; id < snapshot.relations().size(); ++id) {
    const Relation& relation = snapshot.relations()[id];
    if (relation.fact_count == 0) continue;
    choices.push_back(relation.name);
    if (KeyOf(WordsOf(relation.name)) == key) matches.push_back(id);
  }
  if (matches.size() == 1) return matches[0];
  return NoSuch("relation", name, choices);
}

}  // namespace tundish::snapshot
