#include "services/link_prediction/inferred_causes.h"

#include <algorithm>
#include <cmath>

#include "common/base/status.h"
#include "services/link_prediction/roles.h"

namespace tundish::link_prediction {
namespace {

using snapshot::EntityId;
using snapshot::Snapshot;

// What an entity's facts make of it.
struct Parts {
  bool causal = false;
  bool remedy = false;
};

Parts PartsOf(const Snapshot& graph, EntityId entity) {
  Parts parts;
  const auto scan = [&](std::span<const snapshot::Edge> facts, graph::v1::RelationRole makes_it_a_remedy) {
    for (const snapshot::Edge& fact : facts) {
      const graph::v1::RelationRole role = graph.relations()[fact.relation].role;
      parts.causal = parts.causal || IsCausal(role);
      parts.remedy = parts.remedy || role == makes_it_a_remedy;
    }
  };
  scan(graph.Outgoing(entity), graph::v1::RELATION_ROLE_REMEDY_FOR);
  scan(graph.Incoming(entity), graph::v1::RELATION_ROLE_REMEDY);
  return parts;
}

// One for each causal relation that the model knows.
std::vector<Query> CauseQueries(const Predictor& predictor, EntityId defect) {
  std::vector<Query> queries;
  const std::vector<snapshot::Relation>& relations = predictor.graph().relations();
  for (snapshot::RelationId id = 0; id < relations.size(); ++id) {
    if (IsCausal(relations[id].role) && predictor.CheckRelation(id).ok())
      queries.emplace_back(defect, id, relations[id].role == graph::v1::RELATION_ROLE_CAUSE_TO_EFFECT);
  }
  return queries;
}

}  // namespace

absl::StatusOr<std::vector<InferredCause>> InferCauses(const Predictor& predictor, EntityId defect,
                                                       int count) {
  const Snapshot& graph = predictor.graph();
  const bool stranger = predictor.IsStranger(defect);
  if (const Parts parts = stranger ? Parts() : PartsOf(graph, defect); parts.remedy && !parts.causal)
    return FailedPrecondition(Quoted(graph.DisplayName(defect)), " is a remedy");
  RETURN_IF_ERROR(predictor.CheckEntity(defect));
  const std::vector<Query> queries = CauseQueries(predictor, defect);
  if (queries.empty())
    return FailedPrecondition("the model was trained on no relation with a cause role; train again");

  const auto facts_of = [&](const Query& query) { return graph.relations()[query.relation].fact_count; };
  double causal_facts = 0;
  for (const Query& query : queries) causal_facts += facts_of(query);
  // By entity, from the relation under which it scores best.
  std::vector<float> best_scores(graph.entity_ids(), kRuledOut);
  std::vector<Query> best_queries(graph.entity_ids());
  RETURN_IF_ERROR(predictor.ScoreEntities(queries, [&](size_t i, std::span<float> scores) {
    // Each relation counts by its share of the facts.
    const float shift = std::log(facts_of(queries[i]) / causal_facts);
    for (EntityId entity = 0; entity < scores.size(); ++entity) {
      if (scores[entity] + shift <= best_scores[entity]) continue;
      best_scores[entity] = scores[entity] + shift;
      best_queries[entity] = queries[i];
    }
    return absl::OkStatus();
  }));

  if (!stranger) {
    best_scores[defect] = kRuledOut;
    for (const auto facts : {graph.Outgoing(defect), graph.Incoming(defect)}) {
      for (const snapshot::Edge& fact : facts) best_scores[fact.other] = kRuledOut;
    }
  }
  const auto can_cause = [&](EntityId entity) {
    const Parts parts = PartsOf(graph, entity);
    return parts.causal && !parts.remedy;
  };
  std::vector<InferredCause> causes;
  for (const EntityId entity : Best(best_scores, count, can_cause))
    causes.push_back(
        {entity, best_queries[entity], predictor.model().calibration.Probability(best_scores[entity])});
  if (causes.empty()) return FailedPrecondition("the graph holds no other entity that could be a cause");
  return causes;
}

}  // namespace tundish::link_prediction
