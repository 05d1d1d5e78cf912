// Answers that count: which faults, which parts, where, and on which related machines.
#include <map>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/graph/questions/answers.h"
#include "services/graph/questions/records.h"

namespace tundish::graph {
namespace {

class Answerer {
 public:
  Answerer(const Meanings& meanings, const Query& query)
      : meanings_(meanings), graph_(meanings.graph()), query_(query) {
    for (const EntityId subject : query.subjects) {
      conditions_.push_back(Condition::Within(meanings, subject));
      (IsProblem(subject) ? problem_ : place_) = subject;
      if (place_ == subject) within_ = conditions_.back().entities;
    }
    if (!query.scope_type.empty()) conditions_.push_back(Condition::OfType(meanings, query.scope_type));
  }

  Reply Answer() const {
    if (query_.intent == Intent::kFamily) return Family();
    if (query_.subjects.empty()) return Count();
    if (query_.intent == Intent::kPlaces) return Places();
    return query_.intent == Intent::kFaults ? Faults() : Count();
  }

 private:
  std::string Name(EntityId entity) const { return Named(meanings_, entity); }

  // By its type, or by how facts lead to it.
  bool IsProblem(EntityId entity) const {
    if (meanings_.CategoryOf(entity) != v1::CATEGORY_UNSPECIFIED)
      return meanings_.CategoryOf(entity) == v1::CATEGORY_PROBLEM;
    return !meanings_
                .Steps(entity,
                       [&](const Step& step) {
                         return meanings_.CategoryOfEnd(step.edge->relation, !step.outgoing) ==
                                v1::CATEGORY_PROBLEM;
                       })
                .empty();
  }

  // A machine counts as a part too if it is within the place that is asked about.
  bool Is(const Step& step, v1::Category wanted) const {
    const v1::Category category = meanings_.CategoryAt(step);
    return category == wanted ||
           (wanted == v1::CATEGORY_PART && within_.contains(step.to()) && step.to() != place_ &&
            meanings_.SenseOf(step.edge->relation).meaning == v1::MEANING_PLACE);
  }

  Tallied By(const std::vector<Condition>& conditions, const Grouping& by) const {
    return CountRecords(meanings_, conditions, query_, [&](const Step& step) {
      return by.type_key.empty() ? Is(step, by.category) : meanings_.IsA(step.to(), by.type_key);
    });
  }

  std::string Scope() const {
    std::string scope;
    for (const EntityId subject : query_.subjects)
      absl::StrAppend(&scope, scope.empty() ? " of " : " and ", Name(subject));
    return scope;
  }

  static std::string NounOf(const Grouping& by) {
    return !by.type_key.empty()                  ? by.type_key
           : by.category == v1::CATEGORY_PROBLEM ? "fault"
           : by.category == v1::CATEGORY_PART    ? "part"
                                                 : "machine";
  }

  Reply Say(Tallied tallied, const Grouping& by) const {
    const std::string noun = NounOf(by);
    Reply reply{absl::StrCat("How many records are there", Scope(), ", by ", noun, "?"), "",
                std::move(tallied.items),
                absl::StrCat(tallied.filter, "; each counts once for every ", noun, " that it names")};
    reply.complete = tallied.records > 0;
    reply.text = !reply.complete
                     ? absl::StrCat("There is no such record", Scope(), ".")
                     : absl::StrCat(Counted(tallied.records, "record"), Scope(),
                                    reply.items.empty() ? absl::StrCat(", none of which names a ", noun, ".")
                                                        : absl::StrCat(", by ", noun, ":"));
    return reply;
  }

  Reply Count() const {
    const bool has_noun = query_.by.category != v1::CATEGORY_UNSPECIFIED || !query_.by.type_key.empty();
    Grouping by = query_.by;
    // "What fails most on X" asks for parts, where the records name any.
    if (!has_noun)
      by.category = problem_                    ? (place_ ? v1::CATEGORY_PROBLEM : v1::CATEGORY_MACHINE)
                    : place_ && IsPart(*place_) ? v1::CATEGORY_PROBLEM
                                                : v1::CATEGORY_PART;
    Tallied tallied = By(conditions_, by);
    if (!has_noun && tallied.items.empty()) tallied = By(conditions_, by = {v1::CATEGORY_PROBLEM});
    if (!tallied.are_events && query_.closed && problem_ && place_ && tallied.records > 0) {
      Reply places = Instead(Intent::kPlaces);
      std::erase_if(places.items, [&](const Item& item) { return !within_.contains(item.entity); });
      if (!places.items.empty()) return {places.understood, "Yes. " + places.text, std::move(places.items)};
    }
    if (conditions_.empty() && !tallied.are_events && !Repeats(tallied))
      return {"What is most frequent?",
              "The graph holds no records of occurrences, such as work orders, so it cannot tell."};
    if (problem_ && by.category == v1::CATEGORY_PROBLEM && !has_noun)
      std::erase_if(tallied.items, [&](const Item& item) { return item.entity != *problem_; });
    return Say(std::move(tallied), by);
  }

  // True if some fact has several rows, as in a log and not in a catalogue.
  static bool Repeats(const Tallied& tallied) {
    return std::ranges::any_of(tallied.items, [](const Item& item) {
      return std::ranges::any_of(item.facts, [](const Step& fact) { return fact.edge->source_count > 1; });
    });
  }

  bool IsPart(EntityId entity) const { return meanings_.CategoryOf(entity) == v1::CATEGORY_PART; }

  // Counts if there is something to count, else the plain facts.
  std::optional<Reply> IfCounted(const Grouping& by) const {
    Tallied tallied = By(conditions_, by);
    if ((tallied.are_events && tallied.records > 0) || Repeats(tallied) || conditions_.size() > 1 ||
        query_.first_year || query_.last_year)
      return Say(std::move(tallied), by);
    return std::nullopt;
  }

  Reply Faults() const {
    if (std::optional<Reply> counted = IfCounted({v1::CATEGORY_PROBLEM})) return *std::move(counted);
    const std::string name = Name(query_.subjects[0]);
    std::vector<Step> steps;
    for (const EntityId place : conditions_[0].entities)
      std::ranges::copy(meanings_.Follow(place, v1::MEANING_PLACE, false), std::back_inserter(steps));
    // The faults of a sign are those that show it, and the faults of a cause those that it brings about.
    if (steps.empty() && !meanings_.Follow(query_.subjects[0], v1::MEANING_SIGN, false).empty())
      return Instead(Intent::kCauses);
    if (steps.empty() && !meanings_.Causal(query_.subjects[0], true).empty())
      return Instead(Intent::kEffects);
    Reply reply{absl::StrCat("Which faults occur in ", name, "?"), "", Ranked(graph_, steps)};
    for (Item& item : reply.items) {
      if (item.facts[0].from != query_.subjects[0])
        item.detail = absl::StrCat("in ", graph_.DisplayName(item.facts[0].from));
    }
    reply.text = reply.items.empty() ? absl::StrCat("No fault is recorded in ", name, ".")
                                     : absl::StrCat("Faults recorded in ", conditions_[0].in_words, ":");
    return reply;
  }

  Reply Places() const {
    const EntityId subject = query_.subjects[0];
    const Grouping by = query_.by.type_key.empty() ? Grouping{v1::CATEGORY_MACHINE} : query_.by;
    // "Where is the pump", and "which machines are in the descaler".
    if (!problem_ && !IsPart(subject) && meanings_.Follow(subject, v1::MEANING_PLACE, true).empty() &&
        query_.subjects.size() == 1) {
      const Reply reply =
          Instead(query_.by.category == v1::CATEGORY_MACHINE ? Intent::kParts : Intent::kWholes);
      return reply.items.empty() ? Instead(Intent::kDescribe) : reply;
    }
    if (std::optional<Reply> counted = IfCounted(by)) return *std::move(counted);
    return Instead(Intent::kPlaces);
  }

  Reply Instead(Intent intent) const {
    Query other = query_;
    other.intent = intent;
    return AnswerFromFacts(meanings_, other);
  }

  // The maker or the model, from a fact or an attribute; a maker also by way of the model.
  std::optional<std::string_view> FamilyOf(EntityId machine) const {
    for (const Step& step : meanings_.Follow(machine, query_.kinship, true))
      return graph_.DisplayName(step.to());
    for (const Step& model : meanings_.Follow(machine, v1::MEANING_MODEL, true)) {
      for (const Step& step : meanings_.Follow(model.to(), query_.kinship, true))
        return graph_.DisplayName(step.to());
    }
    if (const v1::Entity* description = graph_.Description(machine)) {
      for (const auto& [name, value] : description->attributes()) {
        if (UsualSense(name).meaning == query_.kinship) return value;
      }
    }
    return std::nullopt;
  }

  std::vector<Item> Relatives(EntityId machine, std::string_view family) const {
    std::vector<Item> relatives;
    const auto kin = [&](EntityId entity) {
      return meanings_.Steps(entity, [&](const Step& step) {
        const v1::Meaning meaning = meanings_.SenseOf(step.edge->relation).meaning;
        return meaning == query_.kinship || meaning == v1::MEANING_MODEL;
      });
    };
    const auto add = [&](EntityId other, std::vector<Step> facts) {
      if (other != machine && FamilyOf(other) == family &&
          meanings_.Follow(other, v1::MEANING_MODEL, false).empty())
        relatives.push_back({other, std::move(facts)});
    };
    for (const Reached& reached : Reach(machine, kin)) add(reached.step.to(), {reached.step});
    // An attribute has no index.
    for (EntityId other = 0; kin(machine).empty() && other < graph_.entity_ids(); ++other) {
      if (graph_.TypeKey(other) == graph_.TypeKey(machine) ||
          meanings_.CategoryOf(other) == v1::CATEGORY_MACHINE)
        add(other, {});
    }
    std::ranges::sort(relatives, {}, [&](const Item& item) { return graph_.Name(item.entity); });
    return relatives;
  }

  std::string_view Kinship() const { return query_.kinship == v1::MEANING_MAKER ? "maker" : "model"; }

  // Of a fault alone: its machines, each with its family.
  Reply Families() const {
    Reply reply = Say(By(conditions_, {v1::CATEGORY_MACHINE}), {v1::CATEGORY_MACHINE});
    reply.understood = absl::StrCat("Do machines of one ", Kinship(), " share ", Name(*problem_), "?");
    std::map<std::string_view, int> machines;
    for (Item& item : reply.items) {
      const auto family = FamilyOf(item.entity);
      item.detail =
          family ? absl::StrCat(Kinship(), " ", *family) : absl::StrCat("no ", Kinship(), " recorded");
      if (family) ++machines[*family];
    }
    std::vector<std::string> shared;
    for (const auto& [family, count] : machines) {
      if (count > 1) shared.push_back(absl::StrCat(count, " machines of ", Kinship(), " ", family));
    }
    if (!reply.items.empty())
      reply.text = absl::StrCat(shared.empty()
                                    ? absl::StrCat("No two machines of one recorded ", Kinship(), " have it")
                                    : "Yes: " + absl::StrJoin(shared, ", "),
                                ". ", reply.text);
    return reply;
  }

  Reply Family() const {
    if (!place_) return Families();
    const std::string others = absl::StrCat("other machines of the ", Kinship(), " of ", Name(*place_));
    Reply reply{problem_ ? absl::StrCat("Do ", others, " have ", Name(*problem_), "?")
                         : absl::StrCat("Which are the ", others, "?")};
    const std::optional<std::string_view> family = FamilyOf(*place_);
    if (!family)
      return {reply.understood, absl::StrCat("No ", Kinship(), " of ", Name(*place_), " is recorded.")};
    std::vector<Item> relatives = Relatives(*place_, *family);
    const std::string theirs =
        absl::StrCat(Counted(relatives.size(), "other machine"), " of ", Kinship(), " ", *family);
    if (relatives.empty())
      return {reply.understood,
              absl::StrCat("No other machine of ", Kinship(), " ", *family, " is recorded.")};
    if (!problem_ && query_.by.category != v1::CATEGORY_PROBLEM)
      return {reply.understood, theirs + ":", std::move(relatives)};
    std::vector<Condition> conditions = {{{}, "one of the " + theirs}};
    for (const Item& relative : relatives) conditions[0].entities.insert(relative.entity);
    if (problem_) conditions.push_back(Condition::Within(meanings_, *problem_));
    Tallied tallied = !problem_ ? By(conditions, query_.by)
                                : CountRecords(meanings_, conditions, query_, [&](const Step& step) {
                                    return conditions[0].entities.contains(step.to());
                                  });
    if (!problem_)
      return {absl::StrCat("Which faults do ", others, " have?"),
              absl::StrCat("Faults of the ", theirs, tallied.items.empty() ? ": none is recorded." : ":"),
              std::move(tallied.items), tallied.filter};
    std::string text = tallied.items.empty()
                           ? absl::StrCat("It is recorded on none of the ", theirs, ".")
                           : absl::StrCat("Yes, on ", tallied.items.size(), " of the ", theirs, ":");
    return {reply.understood, std::move(text), std::move(tallied.items), tallied.filter};
  }

  const Meanings& meanings_;
  const snapshot::Snapshot& graph_;
  const Query& query_;
  // One for each subject, and then for the type.
  std::vector<Condition> conditions_;
  std::optional<EntityId> problem_, place_;
  // The place and its parts.
  absl::flat_hash_set<EntityId> within_;
};

}  // namespace

Reply AnswerFromRecords(const Meanings& meanings, const Query& query) {
  return Answerer(meanings, query).Answer();
}

}  // namespace tundish::graph
