// The writes that are not imports.
#pragma once

#include "services/graph/draft.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::graph {

absl::Status DraftUndo(int revision, Draft& draft);
absl::Status DraftFactEdits(const v1::EditFactsRequest& request, Draft& draft);
absl::Status DraftEntityUpdate(const v1::Entity& entity, Draft& draft);
absl::Status DraftRoleChange(std::string_view relation, v1::RelationRole role, Draft& draft);

}  // namespace tundish::graph
