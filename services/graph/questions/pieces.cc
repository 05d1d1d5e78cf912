#include "services/graph/questions/pieces.h"

#include <absl/strings/numbers.h>

#include "common/base/text.h"
#include "common/snapshot/name_key.h"
#include "common/snapshot/name_search.h"
#include "services/graph/ontology/values.h"
#include "services/graph/text/names.h"

namespace tundish::graph {
namespace {

// Each costs a search of all names.
constexpr int kMostMended = 3;

const WordSet kCopulas("is are was were gets get got becomes");
const WordSet kDegrees("too very");
const WordSet kConnectors("of in on at the");
const WordSet kBeforeYears("in during since from between before after until to and");
const WordSet kAfterOrdinals(
    "one cause effect remedy fix fault failure defect problem part machine sign symptom item");

class Cutter {
 public:
  Cutter(const Meanings& meanings, std::string_view question)
      : meanings_(meanings), graph_(meanings.graph()), tokens_(Tokenise(question)) {
    for (const Token& token : tokens_) words_.push_back(Folded(token.text));
  }

  std::vector<Piece> Cut() && {
    FindQuoted();
    for (NameSpan& name : FindNames(graph_, tokens_))
      (IsWeak(name) ? weak_ : names_).push_back(std::move(name));
    FindPredicates();
    std::vector<Piece> pieces = Pieces();
    if (MendTypos()) pieces = Pieces();
    for (Piece& piece : pieces) {
      if (piece.cue == Cue::kUnknown) piece.cue = CueOfMisspelt(Folded(piece.text)).value_or(Cue::kUnknown);
    }
    FindAttributes(pieces);
    return Joined(std::move(pieces));
  }

 private:
  int size() const { return tokens_.size(); }
  std::string_view Text(int start, int end) const { return TextOf(tokens_[start], tokens_[end - 1]); }
  std::string Phrase(int start, int end) const {
    return absl::StrJoin(words_.begin() + start, words_.begin() + end, " ");
  }
  std::string_view Word(int at) const { return at >= 0 && at < size() ? std::string_view(words_[at]) : ""; }

  void FindQuoted() {
    for (int open = 0; open < size(); ++open) {
      if (tokens_[open].text != "\"" && tokens_[open].text != "“") continue;
      int close = open + 1;
      while (close < size() && tokens_[close].text != (tokens_[open].text == "\"" ? "\"" : "”")) ++close;
      if (close == size() || close == open + 1) continue;
      quoted_.push_back({open, close + 1, EntitiesNamed(graph_, Text(open + 1, close))});
      open = close;
    }
  }

  // A name that is also a word of the vocabulary, such as "Repair" or the "a" of "a pump", or a number with a
  // use.
  bool IsWeak(const NameSpan& name) const {
    const std::string_view text = Text(name.start, name.end);
    if (text.size() == 1 && absl::ascii_isupper(text[0]) && text != "I" && name.start > 0) return false;
    if (name.end == name.start + 1 && NumberAt(name.start)) return true;
    return CueOf(Phrase(name.start, name.end)) ||
           std::all_of(&words_[name.start], &words_[name.end - 1] + 1, [](const std::string& word) {
             return word.empty() || CueOf(word).value_or(Cue::kUnknown) == Cue::kFiller ||
                    CueOf(word) == Cue::kAuxiliary || CueOf(word) == Cue::kPreposition;
           });
  }

  // "the filter is clogged" names "clogged filter".
  void FindPredicates() {
    for (int verb = 1; verb + 1 < size(); ++verb) {
      if (!kCopulas(Word(verb)) && !kDegrees(Word(verb))) continue;
      const int adjective = verb + (kDegrees(Word(verb + 1)) && verb + 2 < size() ? 2 : 1);
      for (int start = std::max(0, verb - 4); start < verb && !Word(adjective).empty(); ++start) {
        std::vector<EntityId> entities =
            EntitiesNamed(graph_, absl::StrCat(Word(adjective), " ", Text(start, verb)));
        if (!entities.empty()) names_.push_back({start, adjective + 1, std::move(entities)});
      }
    }
  }

  // Adds the names that are one slip away from some words around an unknown one.
  bool MendTypos() {
    const size_t before = names_.size();
    for (const int at : std::span(unknown_).first(std::min<size_t>(unknown_.size(), kMostMended))) {
      const auto is_content = [&](int token) {
        return !Word(token).empty() && (!CueOf(Word(token)) || CueOf(Word(token)) >= Cue::kFaultNoun);
      };
      int start = at, end = at + 1;
      while (is_content(start - 1) || (kConnectors(Word(start - 1)) && is_content(start - 2))) --start;
      while (is_content(end) || (kConnectors(Word(end)) && is_content(end + 1))) ++end;
      for (const snapshot::Match& match :
           snapshot::Search(graph_, Text(start, end), 8).value_or(std::vector<snapshot::Match>())) {
        const std::u32string meant = snapshot::WordsOf(match.text);
        const int length = Tokenise(match.text).size();
        for (int first = std::max(0, at - length + 1); first <= at && first + length <= size(); ++first) {
          if (std::ranges::none_of(
                  Inflections(snapshot::WordsOf(Text(first, first + length))),
                  [&](const std::u32string& typed) { return snapshot::DifferByATypo(typed, meant); }))
            continue;
          const auto same = std::ranges::find_if(names_, [&](const NameSpan& name) {
            return name.start == first && name.end == first + length;
          });
          std::vector<EntityId>& entities =
              same == names_.end() ? names_.emplace_back(first, first + length).entities : same->entities;
          if (std::ranges::count(entities, match.entity) == 0) entities.push_back(match.entity);
        }
      }
    }
    return names_.size() > before;
  }

  // A piece, and the token after it.
  using Found = std::optional<std::pair<Piece, int>>;

  Found NumberAt(int at) const {
    int number = 0;
    if (absl::SimpleAtoi(Word(at), &number)) {
      // "in 2023 and 2025" is no span of years.
      if (number >= 1900 && number <= 2200 && kBeforeYears(Word(at - 1)) &&
          (Word(at - 1) != "and" || Word(at - 3) == "between"))
        return {{{Cue::kYear, {}, {}, number, words_[at - 1]}, at + 1}};
      if (number > 0 && (Word(at - 1) == "top" || Word(at + 1) == "most"))
        return {{{Cue::kTop, {}, {}, number}, at + 1}};
      if (number > 0 && (Word(at - 1) == "number" || (at > 0 && tokens_[at - 1].text == "#")))
        return {{{Cue::kOrdinal, {}, {}, number}, at + 1}};
    }
    const std::optional<int> ordinal = OrdinalOf(Word(at));
    const bool has_noun = kAfterOrdinals(Word(at + 1));
    if (!ordinal || !(has_noun || Word(at - 1) == "the" || at == 0)) return std::nullopt;
    return {{{Cue::kOrdinal, {}, {}, *ordinal}, at + (has_noun ? 2 : 1)}};
  }

  // A relation that has no role or meaning, by the first word of its name that is no filler.
  std::optional<RelationId> RelationAt(int at, int& end) const {
    std::optional<RelationId> best;
    for (RelationId id = 0; id < graph_.relations().size(); ++id) {
      const snapshot::Relation& relation = graph_.relations()[id];
      if (relation.fact_count == 0 || relation.role != v1::RELATION_ROLE_DESCRIPTION ||
          meanings_.SenseOf(id).meaning != v1::MEANING_UNSPECIFIED)
        continue;
      int next = at;
      bool fits = true;
      for (const std::string_view word : absl::StrSplit(Folded(relation.name), ' ')) {
        const bool same = next < size() && Stem(word) == Stem(Word(next));
        next += same ? 1 : 0;
        fits = fits && (same || (CueOf(word) && CueOf(word) <= Cue::kPreposition));
      }
      if (!fits || next == at || (best && next <= end)) continue;
      best = id;
      end = next;
    }
    return best;
  }

  // The key of the type that these words name, in either number; or "".
  std::string TypeNamed(int start, int end) const {
    const std::string key = Squeezed(Text(start, end));
    for (const std::string& form : {key, Stem(key), Stem(key) + "e"}) {
      if ((form == key || key.ends_with('s')) && snapshot::HasType(graph_, form)) return form;
    }
    return "";
  }

  Found CueAt(int at, int limit) const {
    if (Found number = NumberAt(at)) return number;
    if ((kBeforeYears(Word(at)) || Word(at) == "number") && NumberAt(at + 1))
      return {{{Cue::kFiller}, at + 1}};
    Found found;
    for (int end = at + 1; end <= std::min(limit, at + kLongestCue) && !Word(end - 1).empty(); ++end) {
      if (const auto cue = CueOf(Phrase(at, end))) {
        found = {{*cue, {}, {}, 0, *cue >= Cue::kFaultNoun ? TypeNamed(at, end) : ""}, end};
        continue;
      }
      const bool has_cue = found && found->first.cue > Cue::kPreposition && found->first.cue != Cue::kType;
      if (std::string key = has_cue ? "" : TypeNamed(at, end); !key.empty())
        found = {{Cue::kType, {}, {}, 0, std::move(key)}, end};
    }
    const Cue cue = found ? found->first.cue : Cue::kUnknown;
    int end = 0;
    if (cue == Cue::kUnknown || cue == Cue::kForward || cue == Cue::kFix || cue == Cue::kDetect ||
        cue == Cue::kIndicate) {
      if (const auto relation = RelationAt(at, end); relation && end <= limit)
        return {{{Cue::kRelation, {}, {}, static_cast<int>(*relation)}, end}};
    }
    return found;
  }

  std::vector<Piece> Pieces() {
    std::vector<NameSpan> names = quoted_;
    for (const NameSpan& name : LongestNames(names_)) {
      if (std::ranges::none_of(quoted_, [&](const NameSpan& quote) {
            return name.start < quote.end && quote.start < name.end;
          }))
        names.push_back(name);
    }
    std::ranges::sort(names, {}, &NameSpan::start);
    names.push_back({size(), size()});
    std::vector<Piece> pieces;
    unknown_.clear();
    int at = 0;
    for (const NameSpan& name : names) {
      while (at < name.start) {
        auto [piece, end] = CueAt(at, name.start).value_or(std::pair(Piece(), at + 1));
        end = std::min(end, name.start);
        piece.text = Text(at, end);
        for (const NameSpan& weak : weak_) {
          if (weak.start == at && weak.end == end) piece.entities = weak.entities;
        }
        if (piece.cue == Cue::kUnknown && !Word(at).empty()) unknown_.push_back(at);
        if (!Word(at).empty()) pieces.push_back(std::move(piece));
        at = end;
      }
      if (name.end > name.start)
        pieces.push_back(
            {name.entities.empty() ? Cue::kUnknown : Cue::kName, Text(name.start, name.end), name.entities});
      at = name.end;
    }
    return pieces;
  }

  void FindAttributes(std::vector<Piece>& pieces) const {
    for (const Piece& name : pieces) {
      const v1::Entity* description = name.cue == Cue::kName ? graph_.Description(name.entities[0]) : nullptr;
      for (Piece& piece : pieces) {
        if (description == nullptr || piece.cue != Cue::kUnknown ||
            FindAttribute(*description, Squeezed(piece.text)) == nullptr)
          continue;
        piece.cue = Cue::kAttribute;
        piece.key = Squeezed(piece.text);
      }
    }
  }

  std::vector<Piece> Joined(std::vector<Piece> pieces) const {
    std::vector<Piece> joined;
    for (Piece& piece : pieces) {
      Piece* last = joined.empty() ? nullptr : &joined.back();
      const auto is_wording = [](const Piece& any) {
        return any.cue == Cue::kUnknown || any.cue == Cue::kName || any.cue == Cue::kType;
      };
      const bool joins = last != nullptr && is_wording(*last) && is_wording(piece) &&
                         (last->cue == Cue::kUnknown || piece.cue == Cue::kUnknown) &&
                         Trimmed(std::string_view(last->text.end(), piece.text.begin())).empty();
      if (joins) {
        last->cue = Cue::kUnknown;
        last->text = {last->text.begin(), piece.text.end()};
        std::ranges::copy(piece.entities, std::back_inserter(last->entities));
      } else {
        joined.push_back(std::move(piece));
      }
    }
    return joined;
  }

  const Meanings& meanings_;
  const snapshot::Snapshot& graph_;
  const std::vector<Token> tokens_;
  // Folded; empty for a mark.
  std::vector<std::string> words_;
  std::vector<NameSpan> quoted_, names_, weak_;
  // Tokens.
  std::vector<int> unknown_;
};

}  // namespace

std::vector<Piece> CutQuestion(const Meanings& meanings, std::string_view question) {
  return Cutter(meanings, question).Cut();
}

}  // namespace tundish::graph
