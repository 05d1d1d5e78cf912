#include "services/graph/import_report.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/graph/ontology/checks.h"

namespace tundish::graph {
namespace {

// The entities and the facts of `before` that `after` lacks.
std::pair<int, int> CountGone(const snapshot::Snapshot& before, const snapshot::Snapshot& after) {
  std::pair<int, int> gone;
  for (EntityId entity = 0; entity < before.entity_ids(); ++entity) {
    gone.first += before.Exists(entity) && !after.Exists(entity) ? 1 : 0;
    for (const snapshot::Edge& edge : before.Outgoing(entity))
      gone.second += after.FindFact(entity, edge.relation, edge.other) == nullptr ? 1 : 0;
  }
  return gone;
}

// New names that differ from another only in case, accents or punctuation. They may be meant, as CO and Co
// are.
std::vector<std::string> NearTwins(const snapshot::Snapshot& before, const snapshot::Snapshot& after) {
  constexpr int kMaxChecked = 100'000;
  std::vector<std::string> twins;
  if (after.entity_ids() == before.entity_ids() || after.entity_ids() > kMaxChecked) return twins;
  absl::flat_hash_map<std::string, EntityId> by_key;
  for (EntityId entity = 0; entity < after.entity_ids(); ++entity) {
    if (!after.Exists(entity)) continue;
    const auto [first, is_first] = by_key.try_emplace(Folded(after.Name(entity)), entity);
    if (!is_first && entity >= before.entity_ids())
      twins.push_back(absl::StrCat(after.Name(first->second), " / ", after.Name(entity)));
  }
  return twins;
}

}  // namespace

void CompleteReport(const snapshot::Snapshot& before, const snapshot::Snapshot& after,
                    v1::ImportTableResponse& report) {
  report.set_changed(after.revision() > before.revision());
  const bool replaced = report.changed() && after.RevisionAt(after.revision()).undoes() != 0;
  const auto [entities_gone, facts_gone] = replaced ? CountGone(before, after) : std::pair(0, 0);
  report.set_new_facts(after.fact_count() - before.fact_count() + facts_gone);
  report.set_new_entities(after.entity_count() - before.entity_count() + entities_gone);
  if (replaced)
    report.add_notes(absl::StrCat("Gone with the replaced import: ", Counted(facts_gone, "fact"), "."));
  if (const std::vector<std::string> twins = NearTwins(before, after); !twins.empty()) {
    report.add_notes(absl::StrCat(
        "These names differ only in case, accents or punctuation, and are separate entities, so no chain "
        "passes from one to the other until they are merged: ",
        ListChoices(twins)));
  }
  if (const int more = report.changed() ? CountViolations(after) - CountViolations(before) : 0; more > 0) {
    report.add_notes(absl::StrCat("The graph breaks its ontology in ", Counted(more, "more place"),
                                  " with this file; checking the graph lists them."));
  }
  for (v1::Relation& relation : *report.mutable_relations())
    relation.set_role(after.relations()[*after.FindRelation(relation.name())].role);
}

}  // namespace tundish::graph
