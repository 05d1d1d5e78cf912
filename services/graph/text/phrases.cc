#include "services/graph/text/phrases.h"

#include <absl/strings/str_split.h>

#include "common/base/text.h"

namespace tundish::graph {
namespace {

using Kind = Statement::Kind;

// Of a name that the graph lacks, in tokens, and of the names on one side of a cue.
constexpr int kLongestNewName = 8;
constexpr size_t kLongestList = 8;

struct Cue {
  Kind kind;
  // True if the cause or the remedy comes first.
  bool agent_first;
  std::string_view phrases;
};

constexpr Cue kCues[] = {
    {Kind::kCause, false,
     "due to,caused by,because of,owing to,as a result of,result of,results from,result from"},
    {Kind::kCause, false, "resulted from,resulting from,stems from,stemmed from,traced to,traced back to"},
    {Kind::kCause, false, "attributed to,triggered by,induced by,brought on by,由 于,是 因 为"},
    {Kind::kCause, true,
     "causes,caused,cause,causing,cause of,causes of,reason for,responsible for,leads to"},
    {Kind::kCause, true, "lead to,led to,leading to,results in,result in,resulted in,resulting in,triggers"},
    {Kind::kCause, true, "triggered,gives rise to,gave rise to,contributes to,contributed to,contribute to"},
    {Kind::kCause, true, "promotes,导 致,引 起,造 成"},
    {Kind::kRemedy, false, "fixed by,cured by,solved by,resolved by,prevented by,remedied by,avoided by"},
    {Kind::kRemedy, false, "corrected by,eliminated by,reduced by"},
    {Kind::kRemedy, true,
     "prevents,prevent,prevented,cures,cure,cured,eliminates,eliminated,solves,solved,防 止"}};

// Words between a name and its cue: "was probably not".
const WordSet kLinking(
    "is are was were be been being has have had do does did can will would also mainly mostly "
    "partly often usually always then again in turn which that this it they to the a an root main "
    "found shown known confirmed directly clearly occur occurs occurred happen happens happened "
    "appear appears appeared seen observed both either 了 会");
const WordSet kHedging(
    "may might could probably possibly perhaps likely suspected thought believed seems seem probable "
    "possible 可 能");
const WordSet kNegating("not never cannot unlikely neither nor no none nothing 不 未 没 非");
const WordSet kLeading(
    "the a an some any this that these those its their our both either by too much very no neither");
// They end a name that the graph lacks.
const WordSet kJoining(
    "on in at near during after before from with within under between for when while since because "
    "so if as which that who where but however although whereas is are was were has have had 在");
const WordSet kListing("and or nor , 、 和 & /");
// They make another thing of the name that follows: "low casting speed".
const WordSet kTurning(
    "high low higher lower excess excessive insufficient no lack loss poor wrong incorrect uneven "
    "worn broken blocked clogged loose dirty damaged faulty missing cracked leaking failed bent");
const WordSet kBreaking(". ; : ! ( ) - – — 。 ； ， but however although whereas while because so");
const WordSet kDoubting("ruled excluded whether if unless");
const WordSet kRulingOut("ruled excluded");
const WordSet kAsking("? ？");
const WordSet kConjunctions("and or nor");
// They end an object, and start no clause of which its last name is the subject.
const WordSet kRelative("which that who rather instead not");
const WordSet kVerbs("is are was were has have had will can may did does do");
const WordSet kOpening("that showed shows found revealed");
const WordSet kRepeated("by to from in");
// "Check for leaks" and "leaks were not found" report none.
const WordSet kChecking("for prevent avoid");
const WordSet kNotThere("found seen observed detected present out");

// A known name, or else one token.
struct Unit {
  NameSpan span;
  // Empty for a name.
  std::string word;
};

struct Found {
  const Cue* cue;
  int start, end;
};

class Reader {
 public:
  Reader(std::span<const Token> tokens, std::span<const NameSpan> names) {
    auto name = names.begin();
    for (int at = 0; at < tokens.size(); at = units_.back().span.end) {
      const std::string word = Folded(tokens[at].text);
      // "wasn't" negates, and is nothing else.
      const std::string_view meant = word.ends_with("n t") ? "not" : word.empty() ? tokens[at].text : word;
      const bool named = name != names.end() && name->start == at;
      const bool is_function = kLinking(meant) || kNegating(meant) || kJoining(meant);
      units_.push_back(named && !(is_function && name->end == at + 1)
                           ? Unit{*name}
                           : Unit{{at, at + 1}, std::string(meant)});
      if (named) ++name;
    }
    for (int at = 0; at < units_.size(); ++at) {
      if (const std::optional<Found> found = CueAt(at)) {
        cues_.push_back(*found);
        at = found->end - 1;
      }
    }
  }

  std::vector<Statement> Read() && {
    if (units_.empty() || Is(units_.size() - 1, kAsking)) return {};
    for (size_t i = 0; i < cues_.size(); ++i)
      ReadCue(cues_[i], i == 0 ? 0 : cues_[i - 1].end,
              i + 1 < cues_.size() ? cues_[i + 1].start : units_.size());
    return std::move(statements_);
  }

 private:
  bool Is(int at, const WordSet& set) const { return at >= 0 && at < units_.size() && set(units_[at].word); }
  bool IsWord(int at, std::string_view word) const {
    return at >= 0 && at < units_.size() && units_[at].word == word;
  }
  bool IsAuxiliary(int at) const { return Is(at, kLinking) || Is(at, kHedging) || Is(at, kNegating); }

  std::optional<Found> CueAt(int start) const {
    std::optional<Found> longest;
    if (units_[start].word.empty()) return longest;
    for (const Cue& cue : kCues) {
      for (const std::string_view phrase : absl::StrSplit(cue.phrases, ',')) {
        if (!phrase.starts_with(units_[start].word)) continue;
        int end = start;
        const std::vector<std::string_view> words = absl::StrSplit(phrase, ' ');
        while (end - start < words.size() && IsWord(end, words[end - start])) ++end;
        if (end - start == words.size() && (!longest || end > longest->end)) longest = {&cue, start, end};
      }
    }
    return longest;
  }

  // The name that the units from `start` up to `end` come down to.
  std::optional<NameSpan> NameIn(int start, int end) const {
    while (start < end && (Is(start, kLeading) || Is(start, kLinking)) && !(IsWord(start, "no") && keeps_no_))
      ++start;
    while (start < end && IsAuxiliary(end - 1)) --end;
    if (start >= end) return std::nullopt;
    const bool turned =
        std::ranges::any_of(std::span(units_).subspan(start, end - 1 - start),
                            [](const Unit& unit) { return kTurning(unit.word) || unit.word == "of"; });
    if (units_[end - 1].word.empty() && !turned) return units_[end - 1].span;
    const NameSpan phrase{units_[start].span.start, units_[end - 1].span.end};
    return phrase.end - phrase.start <= kLongestNewName ? std::optional(phrase) : std::nullopt;
  }

  // The names of a list such as "cracks on the slab and laps", each without what follows its preposition.
  std::vector<NameSpan> ListIn(int start, int end) const {
    std::vector<NameSpan> names;
    while (start < end && names.size() < kLongestList) {
      int item_end = start;
      while (item_end < end && !Is(item_end, kListing)) ++item_end;
      int name_end = start;
      while (name_end < item_end && !Is(name_end, kJoining)) ++name_end;
      if (auto name = NameIn(start, name_end)) names.push_back(*std::move(name));
      // In "on strands 1 and 2", the list is the preposition's.
      for (start = item_end + 1;
           name_end < item_end && start < end && !units_[start].word.empty() && !Is(start, kLeading);)
        ++start;
    }
    return names;
  }

  // Where the subject that ends at `end` starts: after a mark, a verb, or an opening such as "On Monday,".
  int SubjectStart(int limit, int end) const {
    int start = end;
    while (start > limit && !Is(start - 1, kBreaking) && !Is(start - 1, kVerbs) && !Is(start - 1, kOpening))
      --start;
    for (int at = start; at < end; ++at) {
      const bool is_list = std::ranges::any_of(std::span(units_).subspan(at, end - at),
                                               [](const Unit& unit) { return kConjunctions(unit.word); });
      if (IsWord(at, ",") && (Is(start, kJoining) || !is_list)) start = at + 1;
    }
    return start;
  }

  // Where the object that starts at `start` ends: at a mark, or where the next clause begins.
  int ObjectEnd(int start, int limit) const {
    int end = start;
    while (end < limit && !Is(end, kBreaking) && !Is(end, kVerbs) && !Is(end, kRelative)) ++end;
    // "…, and the pump was replaced": the last item is the subject of another clause.
    const bool clause_follows = end < units_.size() && !Is(end, kBreaking) && !Is(end, kRelative);
    int last_joint = end - 1;
    while (last_joint > start && !Is(last_joint, kListing)) --last_joint;
    if (clause_follows && last_joint > start) return last_joint;
    // A comma without a later "and" ends the list too.
    for (int at = end - 1; at > start && !Is(at, kConjunctions); --at) {
      if (IsWord(at, ",")) end = at;
    }
    return end;
  }

  void ReadCue(const Found& found, int left_limit, int right_limit) {
    Statement model{found.cue->kind};
    for (int at = found.start; at < found.end; ++at)
      absl::StrAppend(&model.cue, at > found.start ? " " : "", units_[at].word);
    int subject_end = found.start;
    for (; subject_end > left_limit && (IsAuxiliary(subject_end - 1) || IsWord(subject_end - 1, ","));
         --subject_end) {
      model.denied = model.denied || Is(subject_end - 1, kNegating);
      model.hedged = model.hedged || Is(subject_end - 1, kHedging);
    }
    std::vector<NameSpan> subjects = SubjectsOf(left_limit, subject_end, model);
    // "due to no lubrication" names a lack; "led to no cracks" denies.
    keeps_no_ = !found.cue->agent_first;
    model.denied =
        model.denied || IsWord(found.end, "neither") || (found.cue->agent_first && IsWord(found.end, "no"));
    int object_end = ObjectEnd(found.end, right_limit);
    // "The cause of X was Y", and "Due to Y, X": what belongs before the cue comes after its object.
    const bool inverted = subjects.empty() && (model.cue.ends_with(" of") || model.cue.ends_with(" for") ||
                                               !found.cue->agent_first);
    for (int at = found.end; inverted && at < object_end; ++at) {
      if (IsWord(at, ",")) object_end = at;
    }
    const std::vector<NameSpan> objects = ListIn(found.end, object_end);
    keeps_no_ = false;
    if (inverted && !objects.empty()) {
      int start = object_end;
      for (; start < right_limit && (IsAuxiliary(start) || IsWord(start, ",")); ++start)
        model.denied = model.denied || Is(start, kNegating);
      const int end = ObjectEnd(start, right_limit);
      for (int at = end; at < right_limit && IsAuxiliary(at); ++at)
        model.denied = model.denied || Is(at, kNegating);
      if (start > object_end) subjects = ListIn(start, end);
    }
    for (int at = object_end; at < right_limit && !Is(at, kBreaking); ++at)
      model.denied = model.denied || Is(at, kRulingOut);
    Add(model, *found.cue, subjects, objects);
    ReadContrast(model, *found.cue, subjects, object_end, right_limit);
    last_subjects_ = std::move(subjects);
    last_objects_ = objects;
  }

  std::vector<NameSpan> SubjectsOf(int limit, int end, Statement& model) const {
    // "A causes B, which leads to C", and "A causes B and leads to C".
    if (limit > 0 && (IsWord(end - 1, "and") || IsWord(end - 1, "but"))) return last_subjects_;
    const int start = SubjectStart(limit, end);
    if (limit > 0 && start == limit &&
        std::ranges::none_of(std::span(units_).subspan(start, end - start),
                             [](const Unit& unit) { return unit.word == "and"; }))
      return last_objects_;
    for (int at = end - 1; at >= limit && !Is(at, kBreaking); --at) {
      model.denied = model.denied || (at <= start && (Is(at, kNegating) || Is(at, kDoubting)));
      model.hedged = model.hedged || Is(at, kHedging);
    }
    if (limit == 0 || start > limit) return ListIn(start, end);
    // "A causes B and C causes D".
    int joint = end;
    while (!IsWord(joint - 1, "and")) --joint;
    return ListIn(joint, end);
  }

  // "not by A but by B", and "by A, not by B".
  void ReadContrast(Statement model, const Cue& cue, const std::vector<NameSpan>& subjects, int start,
                    int limit) {
    if (IsWord(start, ",")) ++start;
    if (!IsWord(start, model.denied ? "but" : "not")) return;
    start += Is(start + 1, kRepeated) ? 2 : 1;
    const int end = ObjectEnd(start, limit);
    if (end < units_.size() && !Is(end, kBreaking) && !IsWord(end, ",")) return;
    model.denied = !model.denied;
    Add(model, cue, subjects, ListIn(start, end));
  }

  void Add(Statement statement, const Cue& cue, const std::vector<NameSpan>& subjects,
           const std::vector<NameSpan>& objects) {
    for (const NameSpan& subject : subjects) {
      for (const NameSpan& object : objects) {
        statement.agent = cue.agent_first ? subject : object;
        statement.problem = cue.agent_first ? object : subject;
        statements_.push_back(statement);
      }
    }
  }

  std::vector<Unit> units_;
  std::vector<Found> cues_;
  std::vector<NameSpan> last_subjects_, last_objects_;
  bool keeps_no_ = false;
  std::vector<Statement> statements_;
};

}  // namespace

std::vector<Statement> FindStatements(std::span<const Token> tokens, std::span<const NameSpan> names) {
  return Reader(tokens, names).Read();
}

bool IsNegation(const Token& token) {
  const std::string word = Folded(token.text);
  return kNegating(word) || word == "without" || word.ends_with("n t");
}

bool IsDenied(std::span<const Token> tokens, const NameSpan& name) {
  const auto word = [&](int at) { return Folded(tokens[at].text); };
  for (int at = name.start - 1;
       at >= std::max(0, name.start - 4) && !kBreaking(tokens[at].text) && tokens[at].text != ","; --at) {
    if (IsNegation(tokens[at]) || kChecking(word(at))) return true;
  }
  for (int at = name.end;
       at < tokens.size() && (kLinking(word(at)) || kNegating(word(at)) || word(at) == "ruled"); ++at) {
    if (!kLinking(word(at))) return at + 1 == tokens.size() || kNotThere(word(at + 1));
  }
  return false;
}

}  // namespace tundish::graph
