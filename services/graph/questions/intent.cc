#include "services/graph/questions/intent.h"

#include <set>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/graph/text/names.h"

namespace tundish::graph {
namespace {

// Before a year.
const WordSet kStartsOnly("since after from between");
const WordSet kEndsOnly("before until to and");

class Interpreter {
 public:
  explicit Interpreter(std::span<const Piece> pieces) : pieces_(pieces) {
    // A pronoun stands where the subject would.
    subject_ = Has(Cue::kName)      ? Place(Cue::kName)
               : Has(Cue::kPronoun) ? Place(Cue::kPronoun)
                                    : pieces.size();
  }

  absl::StatusOr<Query> Run() && {
    for (const Piece& piece : pieces_) Note(piece);
    query_.closed = Has(Cue::kAuxiliary) && Place(Cue::kAuxiliary) < subject_ && !Has(Cue::kWh) &&
                    !Has(Cue::kWhy) && !Has(Cue::kWhere) && !Has(Cue::kHowMany);
    const std::set<Intent> intents = Intents();
    if (intents.size() > 1)
      return InvalidArgument("That reads as several questions. Please ask them one at a time.");
    query_.intent = intents.empty() ? Otherwise() : *intents.begin();
    const bool over_records = query_.intent >= Intent::kFaults || query_.intent == Intent::kPlaces;
    if (Has(Cue::kWhen) && over_records)
      return InvalidArgument("A count can be limited by year only, as in “in 2025” or “since 2024”.");
    if (query_.intent == Intent::kDescribe && !query_.subjects.empty() &&
        std::ranges::any_of(pieces_, [](const Piece& piece) {
          return piece.cue == Cue::kPreposition || Folded(piece.text) == "how";
        }))
      return InvalidArgument("I cannot tell what you want to know about it.");
    if (Has(Cue::kYear) && !over_records)
      return InvalidArgument("Only counts of dated records can be limited to a year.");
    if (query_.intent == Intent::kDoesCause && Has(Cue::kBackward)) std::ranges::reverse(query_.subjects);
    return std::move(query_);
  }

 private:
  size_t Place(Cue cue) const { return std::ranges::find(pieces_, cue, &Piece::cue) - pieces_.begin(); }
  bool Has(Cue cue) const { return Place(cue) < pieces_.size(); }
  bool Before(Cue cue) const { return Place(cue) < subject_; }
  bool HasAfter(size_t place, Cue cue) const {
    return std::ranges::count(pieces_.subspan(place), cue, &Piece::cue) > 0;
  }

  void Note(const Piece& piece) {
    const Piece* next = &piece == &pieces_.back() ? nullptr : &piece + 1;
    if (&piece != pieces_.data() && (&piece - 1)->cue == Cue::kWh &&
        (piece.cue == Cue::kType || piece.cue == Cue::kFaultNoun))
      query_.wanted_type = piece.key;
    const auto group = [&](Grouping by) {
      // "asset B" and "pump DP1" only say what the name is.
      if (next != nullptr && next->cue == Cue::kName &&
          (piece.cue == Cue::kType || piece.cue == Cue::kMachineNoun) && query_.wanted_type != piece.key)
        return;
      // The first noun is the one that is asked for: "which machines have the most faults".
      if (query_.by.category == v1::CATEGORY_UNSPECIFIED && query_.by.type_key.empty()) {
        query_.by = std::move(by);
      } else if (piece.cue == Cue::kType) {
        query_.scope_type = piece.key;
      }
    };
    switch (piece.cue) {
      case Cue::kName:
        return query_.subjects.push_back(piece.entities[0]);
      case Cue::kFaultNoun:
        return group({v1::CATEGORY_PROBLEM});
      case Cue::kPartNoun:
        return group({v1::CATEGORY_PART});
      case Cue::kMachineNoun:
        return group({v1::CATEGORY_MACHINE});
      case Cue::kType:
        return group({.type_key = piece.key});
      case Cue::kTop:
        query_.top = piece.number;
        return;
      case Cue::kAttribute:
        query_.attribute_key = piece.key;
        return;
      case Cue::kRelation:
        query_.relation = piece.number;
        query_.subject_first = !Before(Cue::kRelation);
        return;
      case Cue::kYear:
        if (!kEndsOnly(piece.key)) query_.first_year = piece.number + (piece.key == "after" ? 1 : 0);
        if (!kStartsOnly(piece.key)) query_.last_year = piece.number - (piece.key == "before" ? 1 : 0);
        return;
      default:
        return;
    }
  }

  std::optional<Intent> Causal() const {
    const Cue verb = Has(Cue::kBackward) ? Cue::kBackward : Cue::kForward;
    const Intent causes = Has(Cue::kRoot)       ? Intent::kRootCauses
                          : Has(Cue::kUpstream) ? Intent::kUpstream
                                                : Intent::kCauses;
    if (Has(verb) && !Before(verb) && subject_ < pieces_.size() && HasAfter(Place(verb), Cue::kName))
      return Intent::kDoesCause;
    if (Has(verb) && Has(Cue::kPronoun) && Has(Cue::kName) && Place(Cue::kPronoun) < Place(verb) &&
        query_.closed && Before(verb))
      return Intent::kDoesCause;
    if (Has(Cue::kEffect)) return Intent::kEffects;
    if (Has(Cue::kBackward)) return Before(verb) ? Intent::kEffects : causes;
    if (Has(Cue::kWhy) || Has(Cue::kRoot) || (Has(Cue::kUpstream) && !Has(verb))) return causes;
    if (!Has(verb)) return std::nullopt;
    // "We see X. What causes it?" has its subject after the verb too.
    if (Before(verb) || HasAfter(Place(verb), Cue::kPronoun)) return causes;
    // "X causes" is a heading, but "what does X cause" and "X causes what" ask the other way.
    const bool is_noun = Folded(pieces_[Place(verb)].text).starts_with("cause") && !Has(Cue::kAuxiliary) &&
                         !HasAfter(Place(verb), Cue::kWh);
    // So does "We see X: what is the cause?", whose question starts after its subject.
    const bool asks_after = Has(Cue::kWh) && !Before(Cue::kWh) && Place(Cue::kWh) < Place(verb);
    return is_noun || asks_after ? causes : Intent::kEffects;
  }

  std::set<Intent> Intents() {
    std::set<Intent> intents;
    const auto when = [&](bool holds, Intent intent) {
      if (holds) intents.insert(intent);
    };
    if (Has(Cue::kSame)) {
      query_.kinship = Has(Cue::kMaker) ? v1::MEANING_MAKER : v1::MEANING_MODEL;
      intents.insert(Intent::kFamily);
    } else {
      when(Has(Cue::kMaker), Intent::kMaker);
      when(Has(Cue::kModel), Intent::kModel);
    }
    const std::optional<Intent> causal = Causal();
    if (causal) intents.insert(*causal);
    when(Has(Cue::kFix), Intent::kRemedies);
    when(Has(Cue::kStandard), Intent::kStandard);
    when(Has(Cue::kConnect), Intent::kConnection);
    when(Has(Cue::kRelation), Intent::kRelation);
    when(Has(Cue::kAttribute), Intent::kAttribute);
    // "Which part of X fails most?" counts.
    const bool counts = Has(Cue::kFail) || Has(Cue::kMost) || Has(Cue::kFaultNoun);
    if (Has(Cue::kPartOf) && counts && Before(Cue::kPartOf) && !Before(Cue::kFaultNoun))
      query_.by = {v1::CATEGORY_PART};
    when(Has(Cue::kPartOf) && !counts,
         Before(Cue::kPartOf) && !Has(Cue::kWhere) ? Intent::kParts : Intent::kWholes);
    when(Has(Cue::kConsist), Before(Cue::kConsist) && !pieces_[Place(Cue::kConsist)].text.starts_with("in")
                                 ? Intent::kWholes
                                 : Intent::kParts);
    if (!intents.empty()) return intents;
    // Their words also serve in other questions, as in "find the causes" and "where does it come from".
    when(Has(Cue::kDetect) && !Has(Cue::kWhere), Intent::kDetection);
    when(Has(Cue::kSign) && !Has(Cue::kDetect), Intent::kSigns);
    when(Has(Cue::kIndicate) && !Has(Cue::kSign), Intent::kIndicates);
    return intents;
  }

  Intent Otherwise() const {
    if (Has(Cue::kMost) || Has(Cue::kHowMany) || Has(Cue::kFail) || Has(Cue::kRecordNoun))
      return Intent::kCount;
    if (Has(Cue::kWhere) || query_.by.category == v1::CATEGORY_MACHINE) return Intent::kPlaces;
    if (query_.by.category == v1::CATEGORY_PROBLEM) return Intent::kFaults;
    if (query_.by.category == v1::CATEGORY_PART)
      return Has(Cue::kFaultNoun) ? Intent::kCount : Intent::kParts;
    if (Has(Cue::kType)) return Intent::kOfType;
    // "What is in the gearbox?"
    if (query_.subjects.size() == 1 && Before(Cue::kPreposition) &&
        Folded(pieces_[Place(Cue::kPreposition)].text) == "in" && Has(Cue::kWh) && !Has(Cue::kPronoun) &&
        pieces_.size() <= 5)
      return Intent::kParts;
    // "Has pump 1 had a seal leak?"
    return query_.subjects.size() > 1 && query_.closed ? Intent::kCount : Intent::kDescribe;
  }

  const std::span<const Piece> pieces_;
  size_t subject_;
  Query query_;
};

}  // namespace

absl::StatusOr<Query> Interpret(std::span<const Piece> pieces) { return Interpreter(pieces).Run(); }

int SubjectsNeeded(const Query& query) {
  if (query.intent == Intent::kConnection || query.intent == Intent::kDoesCause) return 2;
  return query.intent == Intent::kCount ? 0 : 1;
}

}  // namespace tundish::graph
