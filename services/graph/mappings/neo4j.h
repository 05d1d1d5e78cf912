// The CSV files of `neo4j-admin database import`, whose headers are such as `name:ID,:LABEL,mass:float` and
// `:START_ID,:TYPE,:END_ID`.
#pragma once

#include "services/graph/layout.h"

namespace tundish::graph {

bool IsNeo4jHeader(const Header& header);

// A node's name is its id, after its id space if it has one; its `name` property becomes the label.
absl::StatusOr<Layout> Neo4jLayout(Header header);

// Renames the columns of an export of entities or of facts.
std::vector<Column> AsNeo4j(const std::vector<Column>& exported, bool nodes);

}  // namespace tundish::graph
