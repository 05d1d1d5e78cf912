// Answers that follow facts.
#include <absl/strings/substitute.h>

#include <ranges>

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/snapshot/paths.h"
#include "services/graph/ontology/values.h"
#include "services/graph/questions/answers.h"

namespace tundish::graph {
namespace {

// $0 is the subject.
struct Wording {
  std::string_view question, lead, nothing;
};

// For a question that the graph decides the direction of: what detects X, or what X detects.
struct TwoWays {
  Wording along, against;
};

constexpr Wording kCauses = {"What causes $0?", "Recorded causes of $0", "No cause of $0 is recorded."};
constexpr Wording kRoots = {"What are the root causes of $0?",
                            "Where the recorded chains of causes behind $0 start",
                            "No root cause of $0 is recorded."};
constexpr Wording kUpstream = {"What is upstream of $0?", "Direct and indirect causes of $0, nearest first",
                               "No cause of $0 is recorded."};
constexpr Wording kPlaces = {"Where does $0 occur?", "$0 is recorded in", "No place is recorded for $0."};
constexpr Wording kEffects = {"What does $0 cause?", "Recorded effects of $0",
                              "No effect of $0 is recorded."};
constexpr Wording kIndicates = {"What does $0 indicate?", "$0 is a sign of",
                                "$0 is not recorded as a sign of anything."};
constexpr Wording kWholes = {"What is $0 part of?", "From the nearest whole up, $0 is part of",
                             "$0 is not recorded as a part of anything."};
constexpr Wording kParts = {"What are the parts of $0?", "Parts of $0", "No part of $0 is recorded."};
constexpr Wording kViaCauses = {"How is $0 fixed?", "No remedy is recorded for $0 itself. For its causes",
                                ""};
constexpr TwoWays kRemedies = {
    {"How is $0 fixed?", "Recorded remedies for $0", "No remedy for $0 is recorded."},
    {"What does $0 fix?", "$0 is a remedy for"}};
constexpr TwoWays kSigns = {{"What does $0 look like?", "Signs of $0", "No sign of $0 is recorded."},
                            kIndicates};
constexpr TwoWays kDetection = {
    {"How is $0 detected?", "$0 is detected by", "No way to detect $0 is recorded."},
    {"What does $0 detect?", "$0 detects"}};
constexpr TwoWays kStandards = {
    {"Which standard judges $0?", "$0 is judged by", "No standard for $0 is recorded."},
    {"What does $0 judge?", "$0 judges"}};
constexpr TwoWays kMakers = {{"Who made $0?", "$0 was made by", "No maker of $0 is recorded."},
                             {"What did $0 make?", "Made by $0"}};
constexpr TwoWays kModels = {{"What model is $0?", "The model of $0", "No model of $0 is recorded."},
                             {"What is of model $0?", "Of model $0"}};

class Answerer {
 public:
  Answerer(const Meanings& meanings, const Query& query)
      : meanings_(meanings), graph_(meanings.graph()), query_(query), subject_(query.subjects[0]) {}

  Reply Answer() const {
    switch (query_.intent) {
      case Intent::kCauses:
        return Causes();
      case Intent::kRootCauses:
        return Upstream(true);
      case Intent::kUpstream:
        return Upstream(false);
      case Intent::kPlaces:
        return Say(kPlaces, Ranked(graph_, meanings_.Follow(subject_, v1::MEANING_PLACE, true)));
      case Intent::kEffects:
        return Say(kEffects, Ranked(graph_, meanings_.Causal(subject_, true)));
      case Intent::kRemedies:
        return Remedies();
      case Intent::kSigns:
        return Either(kSigns, v1::MEANING_SIGN);
      case Intent::kIndicates:
        return meanings_.Follow(subject_, v1::MEANING_SIGN, false).empty() ? Description() : Causes();
      case Intent::kDetection:
        return Either(kDetection, v1::MEANING_DETECTION);
      case Intent::kStandard:
        return Either(kStandards, v1::MEANING_STANDARD);
      case Intent::kMaker:
        return OrAttribute(Either(kMakers, v1::MEANING_MAKER), v1::MEANING_MAKER);
      case Intent::kModel:
        return OrAttribute(Either(kModels, v1::MEANING_MODEL), v1::MEANING_MODEL);
      case Intent::kWholes:
        return Wholes();
      case Intent::kParts:
        return Parts();
      case Intent::kRelation:
        return Related();
      case Intent::kAttribute:
        return Attribute(query_.attribute_key);
      case Intent::kOfType:
        return OfType();
      case Intent::kConnection:
        return Connection();
      case Intent::kDoesCause:
        return DoesCause();
      default:
        return Description();
    }
  }

 private:
  std::string Name(EntityId entity) const { return Named(meanings_, entity); }

  Reply Say(const Wording& wording, std::vector<Item> items) const {
    const std::string name = Name(subject_);
    std::string text =
        items.empty() ? absl::Substitute(wording.nothing, name) : absl::Substitute(wording.lead, name) + ":";
    return {absl::Substitute(wording.question, name), std::move(text), std::move(items)};
  }

  Reply Either(const TwoWays& ways, v1::Meaning meaning) const {
    const std::vector<Step> along = meanings_.Follow(subject_, meaning, true),
                            against = meanings_.Follow(subject_, meaning, false);
    return along.empty() && !against.empty() ? Say(ways.against, Ranked(graph_, against))
                                             : Say(ways.along, Ranked(graph_, along));
  }

  // "head relation tail".
  std::string InWords(const Step& step) const {
    return absl::StrCat(graph_.DisplayName(step.outgoing ? step.from : step.to()), " ",
                        graph_.relations()[step.edge->relation].name, " ",
                        graph_.DisplayName(step.outgoing ? step.to() : step.from));
  }

  // What shows a sign is its cause.
  std::vector<Step> CausesOf(EntityId entity) const {
    std::vector<Step> steps = meanings_.Causal(entity, false);
    std::ranges::copy(meanings_.Follow(entity, v1::MEANING_SIGN, false), std::back_inserter(steps));
    return steps;
  }

  Reply Causes() const {
    std::vector<Item> items = Ranked(graph_, CausesOf(subject_));
    const bool only_a_sign = !items.empty() && meanings_.Causal(subject_, false).empty();
    return Say(only_a_sign ? kIndicates : kCauses, std::move(items));
  }

  Reply Upstream(bool only_roots) const {
    const std::vector<Reached> upstream = Reach(subject_, [&](EntityId entity) { return CausesOf(entity); });
    std::vector<Item> items;
    for (int place = 0; place < upstream.size(); ++place) {
      if (only_roots && !CausesOf(upstream[place].step.to()).empty()) continue;
      Item& item = items.emplace_back(upstream[place].step.to(), WayTo(upstream, place));
      for (const Step& step : item.facts | std::views::reverse)
        absl::StrAppend(&item.detail, item.detail.empty() ? "→ " : " → ", graph_.DisplayName(step.from));
    }
    return Say(only_roots ? kRoots : kUpstream, std::move(items));
  }

  Reply Remedies() const {
    const std::vector<Step> own = meanings_.Remedial(subject_, true),
                            cured = meanings_.Remedial(subject_, false);
    if (own.empty() && !cured.empty()) return Say(kRemedies.against, Ranked(graph_, cured));
    std::vector<Step> of_causes;
    for (const Item& cause : own.empty() ? Ranked(graph_, CausesOf(subject_)) : std::vector<Item>())
      std::ranges::copy(meanings_.Remedial(cause.entity, true), std::back_inserter(of_causes));
    if (of_causes.empty()) return Say(kRemedies.along, Ranked(graph_, own));
    std::vector<Item> items = Ranked(graph_, of_causes);
    for (Item& item : items) {
      item.detail = "against " + absl::StrJoin(item.facts, ", ", [&](std::string* text, const Step& step) {
                      *text += graph_.DisplayName(step.from);
                    });
    }
    return Say(kViaCauses, std::move(items));
  }

  // The parts of a fault are those that it occurs in.
  Reply Parts() const {
    const std::vector<Step> parts = meanings_.Follow(subject_, v1::MEANING_PART_OF, false),
                            places = meanings_.Follow(subject_, v1::MEANING_PLACE, true);
    return parts.empty() && !places.empty() ? Say(kPlaces, Ranked(graph_, places))
                                            : Say(kParts, Ranked(graph_, parts));
  }

  Reply Wholes() const {
    std::vector<Item> items;
    for (const Reached& whole :
         Reach(subject_, [&](EntityId part) { return meanings_.Follow(part, v1::MEANING_PART_OF, true); }))
      items.push_back({whole.step.to(), {whole.step}});
    return Say(kWholes, std::move(items));
  }

  Reply Related() const {
    const auto steps = [&](bool outgoing) {
      return meanings_.Steps(subject_, [&](const Step& step) {
        return step.edge->relation == query_.relation && step.outgoing == outgoing;
      });
    };
    const std::string& relation = graph_.relations()[query_.relation].name;
    std::vector<Item> items = Ranked(graph_, steps(query_.subject_first));
    const std::string pattern = query_.subject_first ? absl::StrCat(Name(subject_), " ", relation, " …")
                                                     : absl::StrCat("… ", relation, " ", Name(subject_));
    std::string text =
        items.empty() ? absl::StrCat("No fact of the form ", pattern, " is recorded.") : pattern + ":";
    return {pattern + "?", std::move(text), std::move(items)};
  }

  Reply Attribute(std::string_view key) const {
    const v1::Entity* description = graph_.Description(subject_);
    const std::string* value = description == nullptr ? nullptr : FindAttribute(*description, key);
    Reply reply{absl::StrCat("What is the attribute “", key, "” of ", Name(subject_), "?")};
    reply.complete = value != nullptr;
    reply.text = reply.complete ? absl::StrCat(Name(subject_), " has ", key, ": ", *value, ".")
                                : "It is not recorded.";
    return reply;
  }

  Reply OrAttribute(Reply reply, v1::Meaning meaning) const {
    const v1::Entity* description = reply.items.empty() ? graph_.Description(subject_) : nullptr;
    if (description == nullptr) return reply;
    for (const auto& [name, value] : description->attributes()) {
      if (UsualSense(name).meaning == meaning) return Attribute(Squeezed(name));
    }
    return reply;
  }

  Reply OfType() const {
    std::vector<Item> items = Ranked(graph_, meanings_.Steps(subject_, [&](const Step& step) {
      return meanings_.IsA(step.to(), query_.by.type_key);
    }));
    for (Item& item : items) item.detail = InWords(item.facts[0]);
    const std::string what = absl::StrCat("of type “", query_.by.type_key, "” is linked to ", Name(subject_));
    std::string text = absl::StrCat(items.empty() ? "Nothing " : "What ", what, items.empty() ? "." : ":");
    return {absl::StrCat("What ", what, "?"), std::move(text), std::move(items)};
  }

  Reply Description() const {
    Reply reply{absl::StrCat("What is recorded about ", Name(subject_), "?"), Name(subject_),
                Ranked(graph_, meanings_.Steps(subject_, [](const Step&) { return true; }))};
    if (const v1::Entity* description = graph_.Description(subject_)) {
      if (!description->type().empty()) absl::StrAppend(&reply.text, ", of type ", description->type(), ",");
      for (const auto& [name, value] :
           std::map(description->attributes().begin(), description->attributes().end()))
        absl::StrAppend(&reply.text, " with ", name, " ", Abbreviated(value, 200), ",");
    }
    absl::StrAppend(&reply.text, " is in ", Counted(graph_.FactCount(subject_), "fact"),
                    reply.items.empty() ? "." : ":");
    for (Item& item : reply.items) item.detail = InWords(item.facts[0]);
    reply.complete = true;
    return reply;
  }

  std::vector<Item> Along(const std::vector<Step>& way) const {
    std::vector<Item> items = {{subject_}};
    for (const Step& step : way) items.push_back({step.to(), {step}, InWords(step)});
    return items;
  }

  Reply Connection() const {
    const EntityId other = query_.subjects[1];
    Reply reply{absl::StrCat("How are ", Name(subject_), " and ", Name(other), " connected?"),
                "No chain of up to 8 facts joins them."};
    const auto paths = snapshot::ShortestPaths(graph_, subject_, other, kMaxHops, 2);
    if (paths.empty()) return reply;
    std::vector<Step> way;
    for (const snapshot::Hop& hop : paths[0])
      way.push_back({way.empty() ? subject_ : way.back().to(), hop.edge, hop.forward});
    reply.text = absl::StrCat(paths.size() > 1 ? "One of the shortest chains" : "The shortest chain",
                              " between them has ", Counted(way.size(), "fact"), ":");
    reply.items = Along(way);
    return reply;
  }

  Reply DoesCause() const {
    const EntityId effect = query_.subjects[1];
    Reply reply{absl::StrCat("Does ", Name(subject_), " cause ", Name(effect), "?"),
                "No chain of up to 8 recorded causes leads from the one to the other."};
    const std::vector<Reached> downstream = Reach(subject_, [&](EntityId entity) {
      std::vector<Step> steps = meanings_.Causal(entity, true);
      std::ranges::copy(meanings_.Follow(entity, v1::MEANING_SIGN, true), std::back_inserter(steps));
      return steps;
    });
    const auto found =
        std::ranges::find(downstream, effect, [](const Reached& reached) { return reached.step.to(); });
    if (found == downstream.end()) return reply;
    reply.items = Along(WayTo(downstream, found - downstream.begin()));
    reply.text =
        reply.items.size() == 2 ? "Yes, it is a recorded cause:" : "Yes, through a chain of recorded causes:";
    return reply;
  }

  const Meanings& meanings_;
  const snapshot::Snapshot& graph_;
  const Query& query_;
  const EntityId subject_;
};

}  // namespace

std::string Named(const Meanings& meanings, EntityId entity) {
  return absl::StrCat("“", meanings.graph().DisplayName(entity), "”");
}

Reply AnswerFromFacts(const Meanings& meanings, const Query& query) {
  Reply reply = Answerer(meanings, query).Answer();
  if (query.wanted_type.empty() || reply.items.empty() || query.intent == Intent::kOfType ||
      SubjectsNeeded(query) > 1)
    return reply;
  const auto is_wanted = [&](const Item& item) { return meanings.IsA(item.entity, query.wanted_type); };
  const bool any = std::ranges::any_of(reply.items, is_wanted);
  if (any) std::erase_if(reply.items, std::not_fn(is_wanted));
  reply.text =
      absl::StrCat(any ? "Only those of type “" : "None is of type “", query.wanted_type, "”. ", reply.text);
  return reply;
}

}  // namespace tundish::graph
