// One turn of a conversation: who and what the question is about, or else what to ask back.
#include "services/graph/questions/ask.h"

#include <absl/strings/str_replace.h>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/messages.h"
#include "common/snapshot/name_search.h"
#include "services/graph/questions/answers.h"
#include "services/graph/text/names.h"

namespace tundish::graph {
namespace {

constexpr std::string_view kHole = "{}";
constexpr size_t kShownFacts = 20;
constexpr int kMostChoices = 8;
// A name that holds all of the user's words scores above this.
constexpr double kLeastChoice = 0.5;
constexpr std::string_view kWhatCanBeAsked =
    " You can ask what causes something, how it is fixed, what it looks like, where it has occurred, how two "
    "things "
    "are connected, which faults or parts a machine has most, what it is part of, which standard judges a "
    "defect, and "
    "whether machines of the same maker or model share it.";

class Turn {
 public:
  Turn(const Meanings& meanings, const v1::Conversation& before, int limit, v1::AskResponse& response)
      : meanings_(meanings), graph_(meanings.graph()), before_(before), limit_(limit), response_(response) {}

  void Take(std::string question, bool may_continue) {
    question_ = std::move(question);
    pieces_ = CutQuestion(meanings_, question_);
    for (Piece& piece : pieces_) {
      if (piece.cue == Cue::kOrdinal && !Pick(piece)) return;
    }
    if (may_continue && Continues()) {
      const Piece& subject = *std::ranges::find_if(pieces_, IsSubject);
      return Take(absl::StrReplaceAll(before_.frame(),
                                      {{kHole, subject.cue == Cue::kName && subject.entities.size() == 1
                                                   ? Quote(subject.entities[0])
                                                   : std::string(subject.text)}}),
                  false);
    }
    for (const Piece& piece : pieces_) {
      if (piece.cue == Cue::kUnknown) return AskAbout(piece);
    }
    for (const Piece& piece : pieces_) {
      if (piece.cue == Cue::kName && piece.entities.size() > 1)
        return Offer(piece, piece.entities, absl::StrCat("“", piece.text, "” names several things."));
    }
    Answer();
  }

 private:
  static bool IsSubject(const Piece& piece) { return piece.cue == Cue::kName || piece.cue == Cue::kUnknown; }
  bool Has(Cue cue) const { return std::ranges::count(pieces_, cue, &Piece::cue) > 0; }
  std::string Quote(EntityId entity) const { return absl::StrCat("“", graph_.Name(entity), "”"); }

  std::vector<EntityId> Recalled(const google::protobuf::RepeatedPtrField<std::string>& names) const {
    std::vector<EntityId> entities;
    for (const std::string& name : names) {
      if (const auto known = graph_.FindEntity(name); known && graph_.Exists(graph_.Survivor(*known)))
        entities.push_back(graph_.Survivor(*known));
    }
    return entities;
  }

  void Decline(std::string_view text) {
    response_.set_outcome(v1::OUTCOME_NOT_UNDERSTOOD);
    response_.set_text(text);
    *response_.mutable_conversation() = before_;
  }

  // Makes "the second one" a name.
  bool Pick(Piece& ordinal) {
    const int place = ordinal.number < 0 ? before_.listed_size() - 1 : ordinal.number - 1;
    if (place >= 0 && place < before_.listed_size())
      ordinal.entities = EntitiesNamed(graph_, before_.listed(place));
    if (place < 0 || place >= before_.listed_size() || ordinal.entities.empty()) {
      Decline(absl::StrCat("I cannot tell what “", ordinal.text, "” refers to: the last answer listed ",
                           Counted(before_.listed_size(), "item"), "."));
      return false;
    }
    ordinal.cue = Cue::kName;
    return true;
  }

  // "And the gearbox?", or the reply to "which one?".
  bool Continues() const {
    const bool is_bare = std::ranges::count_if(pieces_, IsSubject) == 1 &&
                         std::ranges::all_of(pieces_, [](const Piece& piece) {
                           return IsSubject(piece) || piece.cue == Cue::kFiller || piece.cue == Cue::kAnd ||
                                  piece.cue == Cue::kPreposition || Folded(piece.text) == "mean";
                         });
    return is_bare && absl::StrContains(before_.frame(), kHole) &&
           (Has(Cue::kAnd) || before_.subjects().empty());
  }

  // The question with a hole for one piece, and the other entities by their exact names.
  std::string FrameAround(const Piece* hole) const {
    std::string frame;
    std::string_view rest = question_;
    for (const Piece& piece : pieces_) {
      if (&piece != hole && (piece.cue != Cue::kName || piece.entities.size() != 1)) continue;
      absl::StrAppend(&frame, std::string_view(rest.begin(), piece.text.begin()),
                      &piece == hole ? std::string(kHole) : Quote(piece.entities[0]));
      rest = {piece.text.end(), rest.end()};
    }
    return absl::StrCat(frame, rest);
  }

  void Offer(const Piece& piece, std::span<const EntityId> choices, std::string_view why) {
    response_.set_outcome(v1::OUTCOME_WHICH_ONE);
    response_.set_text(absl::StrCat(why, " Which do you mean?"));
    response_.set_total_size(choices.size());
    response_.mutable_conversation()->set_frame(FrameAround(&piece));
    for (const EntityId choice : choices.first(std::min<size_t>(choices.size(), limit_))) {
      v1::AnswerItem& item = *response_.add_items();
      Fill(graph_, choice, *item.mutable_entity());
      if (const v1::Entity* description = graph_.Description(choice)) item.set_detail(description->type());
      item.set_question(absl::StrReplaceAll(response_.conversation().frame(), {{kHole, Quote(choice)}}));
      response_.mutable_conversation()->add_listed(graph_.Name(choice));
    }
  }

  void AskAbout(const Piece& unknown) {
    static const WordSet qualifies(
        "not no never without except least rarest fewest than only dont doesnt isnt cannot t");
    const std::string shown = absl::StrCat(
        "“",
        absl::StripAsciiWhitespace(absl::StrReplaceAll(unknown.text, {{"\"", ""}, {"“", ""}, {"”", ""}})),
        "”");
    std::vector<snapshot::Match> matches =
        snapshot::Search(graph_, unknown.text, kMostChoices).value_or(std::vector<snapshot::Match>());
    std::erase_if(matches, [](const snapshot::Match& match) { return match.score <= kLeastChoice; });
    if (const std::vector<std::string> words = absl::StrSplit(Folded(unknown.text), ' ');
        std::ranges::any_of(words, std::cref(qualifies)))
      return Decline(absl::StrCat("I cannot answer a question with ", shown,
                                  ": the graph holds what is recorded, not what is absent."));
    // Beside a subject, the words are more likely a verb or a condition than another name.
    const bool may_be_name = !Has(Cue::kName) || !unknown.entities.empty() || Has(Cue::kConnect) ||
                             Has(Cue::kSame) || Has(Cue::kHowMany);
    if (!may_be_name || (matches.empty() && unknown.entities.empty()))
      return Decline(absl::StrCat("I do not understand ", shown, ", and the graph has nothing of that name.",
                                  kWhatCanBeAsked));
    std::ranges::stable_sort(matches, {}, [&](const snapshot::Match& match) {
      return std::pair(-match.score, graph_.Name(match.entity));
    });
    std::vector<EntityId> choices = unknown.entities;
    for (const snapshot::Match& match : matches) {
      if (std::ranges::count(choices, match.entity) == 0) choices.push_back(match.entity);
    }
    Offer(unknown, choices, absl::StrCat("Nothing is called exactly ", shown, "."));
  }

  // Takes the subjects that the question lacks from the last one. False if it has had to ask back.
  bool Complete(Query& query) {
    std::vector<EntityId> earlier = Recalled(before_.subjects());
    std::erase_if(earlier, [&](EntityId entity) { return std::ranges::count(query.subjects, entity) > 0; });
    const auto is_problem = [&](EntityId entity) {
      return meanings_.CategoryOf(entity) == v1::CATEGORY_PROBLEM;
    };
    const auto pronoun = std::ranges::find(pieces_, Cue::kPronoun, &Piece::cue);
    const bool refers = pronoun != pieces_.end();
    if (query.intent == Intent::kFamily || query.intent == Intent::kCount) {
      // "Do machines of the same maker share it?" takes the machine and the fault, as far as it names
      // neither.
      if (!refers && query.intent == Intent::kCount) return true;
      const std::vector<EntityId> named = query.subjects;
      for (const EntityId entity : earlier) {
        if ((refers || !is_problem(entity)) && std::ranges::count(named, is_problem(entity), is_problem) == 0)
          query.subjects.push_back(entity);
      }
      if (!query.subjects.empty()) return true;
      earlier.clear();
    }
    if (query.intent == Intent::kFaults && !query.scope_type.empty()) return true;
    const int lacking = std::max(1, SubjectsNeeded(query)) - query.subjects.size();
    if (lacking <= 0) return true;
    if (earlier.size() > lacking && std::ranges::count_if(earlier, is_problem) == 1) {
      const bool about_machine = query.intent == Intent::kFaults ||
                                 (query.intent >= Intent::kWholes && query.intent <= Intent::kModel);
      std::erase_if(earlier, [&](EntityId entity) { return is_problem(entity) == about_machine; });
    }
    if (earlier.size() > lacking && refers) {
      Offer(*pronoun, earlier, absl::StrCat("“", pronoun->text, "” could be either."));
      return false;
    }
    // Without a pronoun, only a question that is plainly a follow-up, such as "and the causes?".
    if (earlier.size() != lacking ||
        !(refers || (query.intent != Intent::kDescribe && query.subjects.empty() &&
                     (Has(Cue::kAnd) || pieces_.size() <= 4)))) {
      Decline(absl::StrCat(lacking == 1 && query.subjects.empty()
                               ? "I cannot tell what the question is about; please name it."
                               : "Please name the two things.",
                           refers ? "" : kWhatCanBeAsked));
      return false;
    }
    const bool pronoun_first =
        refers && pronoun < std::ranges::find(pieces_, Cue::kName, &Piece::cue) && !Has(Cue::kBackward);
    query.subjects.insert(pronoun_first || (Has(Cue::kBackward) &&
                                            pronoun > std::ranges::find(pieces_, Cue::kName, &Piece::cue))
                              ? query.subjects.begin()
                              : query.subjects.end(),
                          earlier.begin(), earlier.end());
    return true;
  }

  // An entity may be called "Repair" or "Alarm". It is meant if the question has no other subject.
  void UseWeakName() {
    if (Has(Cue::kName) || Has(Cue::kPronoun) || pieces_.empty() || pieces_.back().entities.size() != 1)
      return;
    const Cue was = std::exchange(pieces_.back().cue, Cue::kName);
    const absl::StatusOr<Query> query = Interpret(pieces_);
    // "Which fault is most common?" and "and the causes?" have no use for an entity called "common" or
    // "causes".
    const bool is_noun =
        was >= Cue::kFaultNoun || was == Cue::kFix || was == Cue::kFiller || was == Cue::kSign;
    if (!query.ok() || !is_noun ||
        (query->intent == Intent::kDescribe && Has(Cue::kAnd) && was != Cue::kFiller) ||
        (query->intent == Intent::kCount && was >= Cue::kFaultNoun))
      pieces_.back().cue = was;
  }

  void Answer() {
    UseWeakName();
    absl::StatusOr<Query> query = Interpret(pieces_);
    if (!query.ok()) return Decline(query.status().message());
    if (!Complete(*query)) return;
    const bool counts = query->intent >= Intent::kFaults || query->intent == Intent::kPlaces;
    std::optional<Reply> reply = counts ? AnswerFromRecords(meanings_, *query) : FromFacts(*query);
    if (!reply || (counts && query->subjects.size() > 1 && Has(Cue::kAnd) &&
                   std::ranges::find(pieces_, Cue::kAnd, &Piece::cue) >
                       std::ranges::find(pieces_, Cue::kName, &Piece::cue)))
      return Decline(
          "The question names several things, and I cannot tell how they bear on each other. Please ask "
          "about one at a time.");
    Report(*reply, *query);
  }

  // Nothing if there are subjects that the question has no use for.
  std::optional<Reply> FromFacts(Query query) const {
    if (query.subjects.size() == SubjectsNeeded(query)) return AnswerFromFacts(meanings_, query);
    if (query.subjects.size() != 2) return std::nullopt;
    const EntityId other = query.subjects[1];
    Reply reply = AnswerFromFacts(meanings_, query);
    if (query.closed && query.intent != Intent::kDescribe) {
      // "Does X fix Y?" asks whether Y is in the answer about X.
      std::erase_if(reply.items, [&](const Item& item) { return item.entity != other; });
      absl::StrAppend(&reply.understood, " Is ", Named(meanings_, other), " among them?");
      reply.text = reply.items.empty() ? "That is not recorded." : "Yes. " + reply.text;
      return reply;
    }
    // "What causes X on machine Y?"
    auto before_other = std::ranges::find_if(
        pieces_, [&](const Piece& piece) { return piece.cue == Cue::kName && piece.entities[0] == other; });
    if (before_other != pieces_.begin()) --before_other;
    while (before_other != pieces_.begin() && before_other->cue == Cue::kFiller) --before_other;
    if (before_other->cue != Cue::kPreposition || query.intent == Intent::kDescribe) return std::nullopt;
    reply.text = absl::StrCat("In general, not only for ", Named(meanings_, other), ". ", reply.text);
    return reply;
  }

  void Report(const Reply& reply, const Query& query) {
    response_.set_outcome(reply.items.empty() && !reply.complete ? v1::OUTCOME_NOTHING_RECORDED
                                                                 : v1::OUTCOME_ANSWERED);
    response_.set_understood(reply.understood);
    response_.set_text(reply.text);
    response_.set_filter(reply.filter);
    response_.set_total_size(reply.items.size());
    v1::Conversation& after = *response_.mutable_conversation();
    for (const EntityId subject : query.subjects) after.add_subjects(graph_.Name(subject));
    const auto hole = std::ranges::find(pieces_, Has(Cue::kName) ? Cue::kName : Cue::kPronoun, &Piece::cue);
    if (hole != pieces_.end()) after.set_frame(FrameAround(&*hole));
    for (const Item& item :
         std::span(reply.items)
             .first(std::min<size_t>(reply.items.size(), std::min(limit_, query.top.value_or(limit_))))) {
      v1::AnswerItem& out = *response_.add_items();
      Fill(graph_, item.entity, *out.mutable_entity());
      out.set_detail(Abbreviated(item.detail, 1000));
      if (item.count) out.set_count(*item.count);
      for (const Step& fact : std::span(item.facts).first(std::min(item.facts.size(), kShownFacts)))
        Fill(graph_, fact.from, *fact.edge, fact.outgoing, *out.add_facts());
      after.add_listed(graph_.Name(item.entity));
    }
  }

  const Meanings& meanings_;
  const snapshot::Snapshot& graph_;
  const v1::Conversation& before_;
  const int limit_;
  v1::AskResponse& response_;
  std::string question_;
  // They point into the question.
  std::vector<Piece> pieces_;
};

}  // namespace

absl::Status Ask(const snapshot::Snapshot& graph, const v1::AskRequest& request, v1::AskResponse& response) {
  ASSIGN_OR_RETURN(const int limit, BoundedCount("limit", request.limit(), 20, kMaxAnswers));
  if (Trimmed(request.question()).empty()) return InvalidArgument("the question is empty");
  if (request.question().size() > kMaxNameBytes)
    return InvalidArgument("a question can have at most 1,024 bytes");
  const v1::Conversation& before = request.conversation();
  if (before.frame().size() > size_t{4} * kMaxNameBytes || before.subjects_size() > 16 ||
      before.frame().find(kHole) != before.frame().rfind(kHole))
    return InvalidArgument("the conversation is not one that an answer gave");
  const Meanings meanings(graph);
  Turn(meanings, before, limit, response).Take(absl::StrReplaceAll(request.question(), {{kHole, ""}}), true);
  response.set_revision(graph.revision());
  return absl::OkStatus();
}

}  // namespace tundish::graph
