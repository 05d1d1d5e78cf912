#pragma once

#include <optional>
#include <string_view>

#include "tundish/graph/v1/resources.pb.h"

namespace tundish::graph {

// The role of a usual relation name, however it is cased and joined ("leads to", "leadsTo", "LEADS_TO").
std::optional<v1::RelationRole> UsualRole(std::string_view relation);

inline v1::RelationRole DefaultRole(std::string_view relation) {
  return UsualRole(relation).value_or(v1::RELATION_ROLE_DESCRIPTION);
}

}  // namespace tundish::graph
