#pragma once

#include <optional>

#include "common/snapshot/snapshot.h"
#include "common/table/header.h"

namespace tundish::graph {

// Column names for a file without a header, if its rows show that they are triples. A sheet such as "defect,
// cause, remedy" has three columns too, so the middle one must hold known relations, or a few words that join
// entities which occur at both ends; and the first row must be like the others.
std::optional<Header> FindBareTriples(const Table& table, const snapshot::Snapshot& graph);

}  // namespace tundish::graph
