#include "services/graph/questions/records.h"

#include <absl/container/btree_set.h>

#include <set>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/graph/ontology/values.h"

namespace tundish::graph {
namespace {

using snapshot::Snapshot;
using Groups = absl::FunctionRef<bool(const Step&)>;
using Ids = absl::flat_hash_set<int64_t>;

constexpr size_t kShownFacts = 20;

bool Any(const Step&) { return true; }

class Counter {
 public:
  void Add(int64_t record, const Step& step, bool names_fault) {
    if (!counted_.emplace(step.to(), record).second) return;
    Group& group = groups_[step.to()];
    ++group.records;
    group.with_fault += names_fault ? 1 : 0;
    if (group.facts.size() < kShownFacts && std::ranges::count(group.facts, step.edge, &Step::edge) == 0)
      group.facts.push_back(step);
  }

  std::vector<Item> Items(const Snapshot& graph) && {
    const bool faults_are_named =
        std::ranges::any_of(groups_, [](const auto& entry) { return entry.second.with_fault > 0; });
    std::vector<Item> items;
    for (auto& [entity, group] : groups_) {
      const bool differs = faults_are_named && group.with_fault < group.records;
      items.push_back({entity, std::move(group.facts),
                       differs ? absl::StrCat(group.with_fault, " of them with a named fault") : "",
                       group.records});
    }
    std::ranges::sort(items, {},
                      [&](const Item& item) { return std::pair(-*item.count, graph.Name(item.entity)); });
    return items;
  }

 private:
  struct Group {
    int records = 0, with_fault = 0;
    std::vector<Step> facts;
  };
  absl::flat_hash_set<std::pair<EntityId, int64_t>> counted_;
  absl::flat_hash_map<EntityId, Group> groups_;
};

// Those that every condition gives; nothing if there is no condition.
std::optional<Ids> Common(const std::vector<Condition>& conditions,
                          absl::FunctionRef<void(EntityId, Ids&)> add_records_of) {
  std::optional<Ids> common;
  for (const Condition& condition : conditions) {
    Ids records;
    for (const EntityId entity : condition.entities) add_records_of(entity, records);
    if (common) absl::erase_if(records, [&](int64_t record) { return !common->contains(record); });
    common = std::move(records);
  }
  return common;
}

// The attribute that dates an event: of those with a date, the first by name.
std::optional<std::pair<std::string_view, int>> YearOf(const v1::Entity& event) {
  std::optional<std::pair<std::string_view, int>> first;
  for (const auto& [name, value] : event.attributes()) {
    int year = 0;
    if (IsOfKind(value, v1::VALUE_KIND_DATE) && absl::SimpleAtoi(value.substr(0, 4), &year) &&
        (!first || name < first->first))
      first = {name, year};
  }
  return first;
}

std::string YearsInWords(const Query& query) {
  if (query.first_year == query.last_year) return absl::StrCat("in ", *query.first_year);
  return absl::StrCat(query.first_year ? absl::StrCat("from ", *query.first_year) : "",
                      query.first_year && query.last_year ? " " : "",
                      query.last_year ? absl::StrCat("up to ", *query.last_year) : "");
}

std::string Naming(const std::vector<Condition>& conditions) {
  if (conditions.empty()) return "";
  return " that name " +
         absl::StrJoin(conditions, ", and ",
                       [](std::string* text, const Condition& condition) { *text += condition.in_words; });
}

// Nothing if the conditions' entities have no events at all.
std::optional<Tallied> CountEvents(const Meanings& meanings, const std::vector<Condition>& conditions,
                                   const Query& query, Groups groups) {
  const Snapshot& graph = meanings.graph();
  std::string_view kind;
  const auto add = [&](EntityId entity, Ids& events) {
    if (meanings.CategoryOf(entity) != v1::CATEGORY_EVENT) return;
    kind = graph.Description(entity)->type();
    events.insert(entity);
  };
  std::optional<Ids> found = Common(conditions, [&](EntityId entity, Ids& events) {
    for (const Step& step : meanings.Steps(entity, Any)) add(step.to(), events);
  });
  if (!found) {
    found.emplace();
    for (EntityId entity = 0; entity < graph.entity_ids(); ++entity) add(entity, *found);
  }
  if (kind.empty()) return std::nullopt;
  std::vector<EntityId> events(found->begin(), found->end());
  std::ranges::sort(events, std::greater());
  const bool dated = query.first_year || query.last_year;
  Tallied tallied{.are_events = true};
  Counter counter;
  int undated = 0;
  std::set<std::string_view> kinds, dated_by;
  for (const EntityId event : events) {
    kinds.insert(graph.Description(event)->type());
    if (dated) {
      const auto year = YearOf(*graph.Description(event));
      undated += year ? 0 : 1;
      if (year) dated_by.insert(year->first);
      if (!year || year->second < query.first_year.value_or(INT32_MIN) ||
          year->second > query.last_year.value_or(INT32_MAX))
        continue;
    }
    ++tallied.records;
    const std::vector<Step> steps = meanings.Steps(event, Any);
    const bool names_fault = std::ranges::any_of(
        steps, [&](const Step& step) { return meanings.CategoryAt(step) == v1::CATEGORY_PROBLEM; });
    for (const Step& step : steps) {
      if (groups(step)) counter.Add(event, step, names_fault);
    }
  }
  tallied.items = std::move(counter).Items(graph);
  tallied.filter = absl::StrCat(
      Counted(tallied.records, "record"), " of type ",
      kinds.empty() ? std::string(kind) : absl::StrJoin(kinds, " or "), Naming(conditions),
      dated ? absl::StrCat(", ", dated_by.empty() ? "dated" : "with " + absl::StrJoin(dated_by, " or "), " ",
                           YearsInWords(query))
            : ", of any date",
      undated > 0 ? absl::StrCat(" (left out: ", undated, " without a date in ISO 8601)") : "");
  return tallied;
}

// A row of a file, a sentence of a document, or an edit.
int64_t RecordOf(const Snapshot& graph, const snapshot::Source& source) {
  const v1::Basis* basis = graph.BasisOf(source);
  if (basis != nullptr && basis->document() != 0)
    return -(int64_t{basis->document()} << 32 | basis->sentence());
  return int64_t{source.revision} << 32 | (basis != nullptr ? 0 : source.row);
}

// The facts that tell of something that happened: where a problem occurs, and those of a relation that rows
// repeat, as a log does and a catalogue does not.
std::vector<Step> Happenings(const Meanings& meanings, EntityId entity) {
  std::vector<Step> steps = meanings.Steps(entity, [&](const Step& step) {
    const v1::Meaning meaning = meanings.SenseOf(step.edge->relation).meaning;
    return meanings.graph().relations()[step.edge->relation].role == v1::RELATION_ROLE_DESCRIPTION &&
           (meaning == v1::MEANING_UNSPECIFIED || meaning == v1::MEANING_PLACE ||
            meaning == v1::MEANING_PART_OF);
  });
  absl::flat_hash_set<RelationId> logged;
  for (const Step& step : steps) {
    if (step.edge->source_count > 1 || meanings.SenseOf(step.edge->relation).meaning == v1::MEANING_PLACE)
      logged.insert(step.edge->relation);
  }
  std::erase_if(steps, [&](const Step& step) { return !logged.contains(step.edge->relation); });
  return steps;
}

Tallied CountRows(const Meanings& meanings, const std::vector<Condition>& conditions, Groups groups) {
  const Snapshot& graph = meanings.graph();
  // A row's facts are those of the entities that it was found by, and of their neighbours.
  absl::btree_set<EntityId> near;
  const auto add = [&](EntityId entity, Ids& rows) {
    for (const Step& step : Happenings(meanings, entity)) {
      near.insert({entity, step.to()});
      for (const snapshot::Source& source : step.edge->sources()) rows.insert(RecordOf(graph, source));
    }
  };
  std::optional<Ids> rows = Common(conditions, add);
  if (!rows) {
    rows.emplace();
    for (EntityId entity = 0; entity < graph.entity_ids(); ++entity) add(entity, *rows);
  }
  Counter counter;
  for (const EntityId entity : near) {
    for (const Step& step : meanings.Steps(entity, groups)) {
      for (const snapshot::Source& source : step.edge->sources()) {
        if (const int64_t row = RecordOf(graph, source); rows->contains(row)) counter.Add(row, step, false);
      }
    }
  }
  return {std::move(counter).Items(graph), static_cast<int>(rows->size()), false,
          absl::StrCat(Counted(rows->size(), "row or sentence", "rows or sentences"),
                       " of the graph's sources", Naming(conditions))};
}

}  // namespace

Condition Condition::Within(const Meanings& meanings, EntityId entity) {
  Condition condition{{entity}, Quoted(meanings.graph().DisplayName(entity))};
  // A kind of part that several machines have, such as "seal", is not this machine's own.
  const auto own_parts = [&](EntityId whole) {
    std::vector<Step> parts = meanings.Follow(whole, v1::MEANING_PART_OF, false);
    std::erase_if(parts, [&](const Step& part) {
      return meanings.Follow(part.to(), v1::MEANING_PART_OF, true).size() > 1;
    });
    for (const v1::Meaning kinship : {v1::MEANING_MAKER, v1::MEANING_MODEL})
      std::ranges::copy(meanings.Follow(whole, kinship, false), std::back_inserter(parts));
    return parts;
  };
  for (const Reached& part : Reach(entity, own_parts)) condition.entities.insert(part.step.to());
  if (condition.entities.size() > 1)
    absl::StrAppend(
        &condition.in_words, " or its ",
        Counted(condition.entities.size() - 1,
                meanings.Follow(entity, v1::MEANING_PART_OF, false).empty() ? "machine" : "part"));
  return condition;
}

Condition Condition::OfType(const Meanings& meanings, std::string_view type_key) {
  Condition condition{{}, absl::StrCat("an entity of type ", type_key)};
  for (EntityId entity = 0; entity < meanings.graph().entity_ids(); ++entity) {
    if (meanings.IsA(entity, type_key)) condition.entities.insert(entity);
  }
  return condition;
}

Tallied CountRecords(const Meanings& meanings, const std::vector<Condition>& conditions, const Query& query,
                     Groups groups) {
  if (std::optional<Tallied> events = CountEvents(meanings, conditions, query, groups))
    return *std::move(events);
  if (query.first_year || query.last_year)
    return {.filter = absl::StrCat("no dated records", Naming(conditions))};
  return CountRows(meanings, conditions, groups);
}

}  // namespace tundish::graph
