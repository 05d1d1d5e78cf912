// The checks that hold a graph against its ontology.
#include <map>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/schema.h"
#include "services/graph/ontology/checks.h"
#include "services/graph/ontology/cycles.h"
#include "services/graph/ontology/values.h"

namespace tundish::graph {
namespace {

using snapshot::Edge;

std::string Listed(const google::protobuf::RepeatedPtrField<std::string>& names) {
  return ListChoices({names.begin(), names.end()});
}

class Violations {
 public:
  Violations(const snapshot::Snapshot& graph, Issues& issues)
      : graph_(graph),
        schema_(graph.schema()),
        issues_(issues),
        spellings_(schema_.ontology().relations_size()),
        heads_(spellings_.size()) {
    for (RelationId id = 0; id < graph_.relations().size(); ++id) {
      if (const auto defined = graph_.relations()[id].definition) spellings_[*defined].push_back(id);
    }
    for (int defined = 0; defined < spellings_.size(); ++defined) {
      if (Definition(defined).required()) required_.push_back(defined);
      for (const std::string& other : Definition(defined).contradicts())
        contradicting_[defined].push_back(*schema_.FindRelation(Squeezed(other)));
    }
  }

  void Run() {
    for (EntityId entity = 0; entity < graph_.entity_ids(); ++entity) {
      CheckDescription(entity);
      for (const bool outgoing : {true, false}) CheckFacts(entity, outgoing);
    }
    ReportUndefined();
    for (int defined = 0; defined < heads_.size(); ++defined) CheckLoops(defined);
  }

 private:
  const v1::RelationDefinition& Definition(int defined) const {
    return schema_.ontology().relations(defined);
  }

  std::vector<Step> StepsOf(EntityId entity, int defined, bool outgoing) const {
    const std::span<const Edge> edges = outgoing ? graph_.Outgoing(entity) : graph_.Incoming(entity);
    std::vector<Step> steps;
    for (const RelationId id : spellings_[defined]) {
      for (const Edge& edge : std::ranges::equal_range(edges, id, {}, &Edge::relation))
        steps.push_back({entity, &edge, outgoing});
    }
    return steps;
  }

  void CheckDescription(EntityId entity) {
    const std::string_view key = graph_.TypeKey(entity);
    if (key.empty()) return;
    const v1::Entity& description = *graph_.Description(entity);
    const auto type = schema_.FindType(key);
    if (!type) {
      ++undefined_types_.try_emplace(description.type(), entity, 0).first->second.second;
      return;
    }
    for (const int ancestor : schema_.Lineage(*type)) {
      for (const v1::AttributeDefinition& attribute : schema_.ontology().types(ancestor).attributes()) {
        const std::string* value = FindAttribute(description, Squeezed(attribute.name()));
        const std::string objection = value != nullptr       ? Objection(*value, attribute)
                                      : attribute.required() ? "is missing"
                                                             : "";
        if (objection.empty()) continue;
        issues_.Add(v1::ISSUE_KIND_ATTRIBUTE, entity, {}, [&] {
          return absl::StrCat("the ", attribute.name(), " of ", issues_.Named(entity),
                              value == nullptr ? "" : absl::StrCat(", ", Quoted(*value), ","), " ",
                              objection);
        });
      }
    }
    for (const int defined : required_) {
      if (!schema_.FitsHead(defined, key) || !StepsOf(entity, defined, true).empty()) continue;
      issues_.Add(v1::ISSUE_KIND_CARDINALITY, entity, {}, [&] {
        return absl::StrCat(issues_.Named(entity), " has no fact ", Quoted(Definition(defined).name()),
                            ", which is required");
      });
    }
  }

  void CheckFacts(EntityId entity, bool outgoing) {
    std::optional<RelationId> last;
    for (const Edge& edge : outgoing ? graph_.Outgoing(entity) : graph_.Incoming(entity)) {
      const std::optional<int> defined = graph_.relations()[edge.relation].definition;
      if (!defined) continue;
      if (outgoing) CheckFact({entity, &edge, true}, *defined);
      if (std::exchange(last, edge.relation) != edge.relation)
        CheckCount(entity, edge.relation, *defined, outgoing);
    }
  }

  void CheckCount(EntityId entity, RelationId relation, int defined, bool outgoing) {
    if (outgoing && Definition(defined).acyclic()) heads_[defined].push_back(entity);
    const uint32_t most = outgoing ? Definition(defined).max_tails() : Definition(defined).max_heads();
    if (most == 0) return;
    const std::vector<Step> steps = StepsOf(entity, defined, outgoing);
    // A relation that has two spellings is counted at the first.
    if (steps.size() <= most || steps[0].edge->relation != relation) return;
    issues_.Add(v1::ISSUE_KIND_CARDINALITY, entity, steps, [&] {
      return absl::StrCat(issues_.Named(entity), " is the ", outgoing ? "head" : "tail", " of ", steps.size(),
                          " facts ", Quoted(Definition(defined).name()), "; the most allowed is ", most);
    });
  }

  void CheckFact(const Step& fact, int defined) {
    const v1::RelationDefinition& relation = Definition(defined);
    const auto in_words = [&] {
      return absl::StrCat(issues_.Named(fact.from), " ", relation.name(), " ", issues_.Named(fact.to()));
    };
    const bool head_fits = schema_.FitsHead(defined, graph_.TypeKey(fact.from));
    if (!head_fits || !schema_.FitsTail(defined, graph_.TypeKey(fact.to()))) {
      const EntityId wrong = head_fits ? fact.to() : fact.from;
      issues_.Add(v1::ISSUE_KIND_WRONG_TYPE, wrong, {&fact, 1}, [&] {
        return absl::StrCat(in_words(), ": the ", head_fits ? "tail" : "head", " has the type ",
                            Quoted(graph_.Description(wrong)->type()), "; allowed are ",
                            Listed(head_fits ? relation.range() : relation.domain()));
      });
    }
    if (relation.acyclic() && fact.from == fact.to())
      issues_.Add(v1::ISSUE_KIND_CONTRADICTION, fact.from, {&fact, 1},
                  [&] { return in_words() + " is a loop"; });
    const auto others = contradicting_.find(defined);
    if (others == contradicting_.end()) return;
    for (const int other : others->second) {
      for (const RelationId id : spellings_[other]) {
        const Edge* against = graph_.FindFact(fact.from, id, fact.to());
        if (against == nullptr || !reported_.insert(std::minmax(against, fact.edge)).second) continue;
        issues_.Add(v1::ISSUE_KIND_CONTRADICTION, fact.from, std::array{fact, Step{fact.from, against, true}},
                    [&] {
                      return absl::StrCat(in_words(), " cannot hold together with ",
                                          Quoted(Definition(other).name()));
                    });
      }
    }
  }

  void CheckLoops(int defined) {
    const auto next = [&](EntityId entity) {
      std::vector<Step> steps = StepsOf(entity, defined, true);
      std::erase_if(steps, [&](const Step& step) { return step.to() == entity; });
      return steps;
    };
    for (const Tangle& tangle : FindTangles(graph_, heads_[defined], next)) {
      issues_.Add(v1::ISSUE_KIND_CONTRADICTION, tangle.cycle[0].from, tangle.cycle, [&] {
        return absl::StrCat(Quoted(Definition(defined).name()), " leads from ",
                            issues_.Named(tangle.cycle[0].from), " back to itself in ", tangle.cycle.size(),
                            " steps");
      });
    }
  }

  // An ontology without types, or without relations, does not speak of them.
  void ReportUndefined() {
    for (const auto& [type, use] : undefined_types_) {
      if (schema_.ontology().types().empty()) break;
      issues_.Add(v1::ISSUE_KIND_UNDEFINED, use.first, {}, [&] {
        return absl::StrCat("the ontology lacks the type ", Quoted(type), " of ",
                            Counted(use.second, "entity", "entities"));
      });
    }
    for (const snapshot::Relation& relation : graph_.relations()) {
      if (relation.definition || relation.fact_count == 0 || spellings_.empty()) continue;
      issues_.Add(v1::ISSUE_KIND_UNDEFINED, std::nullopt, {}, [&] {
        return absl::StrCat("the ontology lacks the relation ", Quoted(relation.name), " of ",
                            Counted(relation.fact_count, "fact"));
      });
    }
  }

  const snapshot::Snapshot& graph_;
  const snapshot::Schema& schema_;
  Issues& issues_;
  // By definition: the graph's relations that it covers, and the heads of an acyclic one.
  std::vector<std::vector<RelationId>> spellings_;
  std::vector<std::vector<EntityId>> heads_;
  std::vector<int> required_;
  absl::flat_hash_map<int, std::vector<int>> contradicting_;
  absl::flat_hash_set<std::pair<const Edge*, const Edge*>> reported_;
  // The first entity of each, and how many there are.
  std::map<std::string_view, std::pair<EntityId, int>> undefined_types_;
};

}  // namespace

void CheckAgainstOntology(const snapshot::Snapshot& graph, Issues& issues) {
  if (!graph.schema().empty()) Violations(graph, issues).Run();
}

}  // namespace tundish::graph
