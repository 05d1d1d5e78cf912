// The roles of relations, whichever way their facts point.
#pragma once

#include <algorithm>

#include "common/snapshot/snapshot.h"

namespace tundish::link_prediction {

inline bool IsCausal(graph::v1::RelationRole role) {
  return role == graph::v1::RELATION_ROLE_CAUSE_TO_EFFECT || role == graph::v1::RELATION_ROLE_EFFECT_TO_CAUSE;
}

inline bool IsRemedial(graph::v1::RelationRole role) {
  return role == graph::v1::RELATION_ROLE_REMEDY || role == graph::v1::RELATION_ROLE_REMEDY_FOR;
}

inline bool HasFacts(const snapshot::Snapshot& graph, bool (*has_role)(graph::v1::RelationRole)) {
  return std::ranges::any_of(graph.relations(), [&](const snapshot::Relation& relation) {
    return relation.fact_count > 0 && has_role(relation.role);
  });
}

}  // namespace tundish::link_prediction
