#include "services/graph/ontology/proposal.h"

#include <map>

#include "common/base/text.h"
#include "common/snapshot/schema.h"
#include "services/graph/ontology/meanings.h"
#include "services/graph/ontology/values.h"

namespace tundish::graph {
namespace {

using snapshot::Snapshot;

constexpr size_t kMaxTypes = 1'000;
// A habit needs this many cases to become a rule, and may have this share of exceptions.
constexpr int kLeastCases = 10;
constexpr double kExceptions = 0.02;
// Numbers come before truth values, which 0 and 1 also are.
constexpr std::array kKinds = {v1::VALUE_KIND_DATE, v1::VALUE_KIND_NUMBER, v1::VALUE_KIND_BOOLEAN};

struct AttributeUse {
  std::string_view name;
  int count = 0;
  std::array<int, kKinds.size()> of_kind{};
};

struct TypeUse {
  std::string_view name;
  int count = 0;
  // By key.
  std::map<std::string, AttributeUse> attributes;
};

// One end of a relation.
struct EndUse {
  std::map<std::string_view, int> facts_by_type;
  int entities = 0;
  int with_several = 0;
};

using Types = std::map<std::string_view, TypeUse>;

void Note(const v1::Entity& description, TypeUse& type) {
  if (type.count++ == 0) type.name = description.type();
  for (const auto& [name, value] : description.attributes()) {
    if (Squeezed(name).empty()) continue;
    AttributeUse& use = type.attributes[Squeezed(name)];
    if (use.count++ == 0) use.name = name;
    for (size_t kind = 0; kind < kKinds.size(); ++kind)
      use.of_kind[kind] += IsOfKind(value, kKinds[kind]) ? 1 : 0;
  }
}

// "Surface defect" is a kind of "defect", if that is a type too.
std::string_view ParentOf(std::string_view name, const Types& types) {
  const std::string words = Folded(name);
  for (size_t space = words.find(' '); space != std::string::npos; space = words.find(' ', space + 1)) {
    if (const auto parent = types.find(Squeezed(words.substr(space))); parent != types.end())
      return parent->second.name;
  }
  return "";
}

void DefineTypes(const snapshot::Schema& present, const Types& types, v1::Ontology& ontology) {
  absl::flat_hash_set<std::string_view> parents;
  for (const auto& [key, use] : types) parents.insert(ParentOf(use.name, types));
  for (const auto& [key, use] : types) {
    if (present.FindType(key)) continue;
    v1::TypeDefinition& type = *ontology.add_types();
    type.set_name(use.name);
    type.set_parent(ParentOf(use.name, types));
    type.set_category(UsualCategory(use.name));
    for (const auto& [attribute_key, seen] : use.attributes) {
      v1::AttributeDefinition& attribute = *type.add_attributes();
      attribute.set_name(seen.name);
      const auto kind = std::ranges::find_if(
          seen.of_kind, [&](int fitting) { return fitting >= (1 - kExceptions) * seen.count; });
      if (kind != seen.of_kind.end()) attribute.set_kind(kKinds[kind - seen.of_kind.begin()]);
      // A subtype would inherit the requirement.
      attribute.set_required(use.count >= kLeastCases && seen.count == use.count &&
                             !parents.contains(use.name));
    }
  }
}

void Allow(const EndUse& end, const Types& types, google::protobuf::RepeatedPtrField<std::string>& allowed) {
  int facts = 0;
  for (const auto& [key, count] : end.facts_by_type) facts += count;
  for (const auto& [key, count] : end.facts_by_type) {
    const auto type = types.find(key);
    // Where the type is rare itself, a few facts are its habit.
    if (type != types.end() &&
        (count >= kExceptions * facts || 2 * count >= std::min(type->second.count, 2 * kLeastCases)))
      allowed.Add(std::string(type->second.name));
  }
}

uint32_t MostOf(const EndUse& end) {
  return end.entities >= kLeastCases && end.with_several <= kExceptions * end.entities ? 1 : 0;
}

}  // namespace

v1::Ontology ProposeOntology(const Snapshot& graph) {
  Types types;
  // By relation: its heads, then its tails.
  std::vector<std::array<EndUse, 2>> ends(graph.relations().size());
  for (EntityId entity = 0; entity < graph.entity_ids(); ++entity) {
    const std::string_view key = graph.TypeKey(entity);
    if (!key.empty() && (types.size() < kMaxTypes || types.contains(key)))
      Note(*graph.Description(entity), types[key]);
    for (const int side : {0, 1}) {
      for (auto edges = side == 0 ? graph.Outgoing(entity) : graph.Incoming(entity); !edges.empty();) {
        const size_t count =
            std::ranges::equal_range(edges, edges[0].relation, {}, &snapshot::Edge::relation).size();
        EndUse& end = ends[edges[0].relation][side];
        if (!key.empty()) end.facts_by_type[key] += count;
        ++end.entities;
        end.with_several += count > 1 ? 1 : 0;
        edges = edges.subspan(count);
      }
    }
  }
  v1::Ontology ontology = graph.schema().ontology();
  if (ontology.description().empty())
    ontology.set_description(
        absl::StrCat("Proposed from revision ", graph.revision(), " of ", graph.graph(), "."));
  DefineTypes(graph.schema(), types, ontology);
  absl::flat_hash_set<std::string> defined = {""};
  for (RelationId id = 0; id < graph.relations().size(); ++id) {
    const snapshot::Relation& used = graph.relations()[id];
    if (used.fact_count == 0 || used.definition || !defined.insert(Squeezed(used.name)).second) continue;
    v1::RelationDefinition& relation = *ontology.add_relations();
    const Sense sense = UsualSense(used.name);
    relation.set_name(used.name);
    relation.set_role(used.role);
    relation.set_meaning(sense.meaning);
    relation.set_reversed(sense.reversed);
    relation.set_acyclic(sense.meaning == v1::MEANING_PART_OF);
    Allow(ends[id][0], types, *relation.mutable_domain());
    Allow(ends[id][1], types, *relation.mutable_range());
    // That a defect has had one cause or remedy so far is no reason to forbid a second.
    if (used.role != v1::RELATION_ROLE_DESCRIPTION) continue;
    relation.set_max_tails(MostOf(ends[id][0]));
    relation.set_max_heads(MostOf(ends[id][1]));
  }
  return ontology;
}

}  // namespace tundish::graph
