#include "common/links/graph_data.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/messages.h"

namespace tundish::links {
namespace {

absl::Status CheckSize(const snapshot::Snapshot& graph) {
  const auto check = [&](int64_t count, int most, std::string_view what) {
    if (count <= most) return absl::OkStatus();
    return FailedPrecondition("graph ", Quoted(graph.graph()), " has ", count, " ", what,
                              ", and a link model can be trained on at most ", most,
                              "; its recorded causes need no model");
  };
  const auto relations =
      std::ranges::count_if(graph.relations(), [](const auto& r) { return r.fact_count > 0; });
  RETURN_IF_ERROR(check(graph.fact_count(), kMaxModelFacts, "facts"));
  RETURN_IF_ERROR(check(graph.entity_count(), kMaxModelEntities, "entities"));
  RETURN_IF_ERROR(check(relations, kMaxModelRelations, "relations"));
  if (graph.fact_count() >= 2) return absl::OkStatus();
  return FailedPrecondition("graph ", Quoted(graph.graph()), " has ", Counted(graph.fact_count(), "fact"),
                            "; training needs at least 2, and hundreds to be of use");
}

}  // namespace

absl::StatusOr<LinkData> LinkDataOf(const snapshot::Snapshot& graph) {
  RETURN_IF_ERROR(CheckSize(graph));
  LinkData data{.graph_uid = graph.RevisionAt(1).uid()};
  const auto add = [&](snapshot::EntityId entity) {
    return data.AddEntity(graph.Name(entity), graph.DisplayName(entity));
  };
  for (snapshot::EntityId head = 0; head < graph.entity_ids(); ++head) {
    for (const snapshot::Edge& fact : graph.Outgoing(head))
      data.train.push_back(
          {add(head), data.relations.Add(graph.relations()[fact.relation].name), add(fact.other)});
  }
  data.seen = data.entities.size();
  for (snapshot::EntityId entity = 0; entity < graph.entity_ids(); ++entity) {
    if (graph.Exists(entity)) add(entity);
  }
  return data;
}

absl::Status CheckSameGraph(const LinkData& data, const snapshot::Snapshot& graph) {
  if (data.graph_uid == graph.RevisionAt(1).uid()) return absl::OkStatus();
  return FailedPrecondition("the version was trained on an earlier graph ", Quoted(graph.graph()),
                            ", which was dropped; train or mine again");
}

std::vector<Triple> TriplesOf(const snapshot::Snapshot& graph) {
  std::vector<Triple> triples;
  triples.reserve(graph.fact_count());
  for (snapshot::EntityId head = 0; head < graph.entity_ids(); ++head) {
    for (const snapshot::Edge& fact : graph.Outgoing(head))
      triples.emplace_back(head, fact.relation, fact.other);
  }
  return triples;
}

void FillFact(const snapshot::Snapshot& graph, Triple triple, graph::v1::Fact& fact) {
  snapshot::Fill(graph, triple.head, *fact.mutable_head());
  fact.set_relation(graph.relations()[triple.relation].name);
  snapshot::Fill(graph, triple.tail, *fact.mutable_tail());
  if (const snapshot::Edge* const edge = graph.FindFact(triple.head, triple.relation, triple.tail))
    fact.set_source_count(edge->source_count);
}

}  // namespace tundish::links
