#pragma once

#include <absl/status/statusor.h>

#include "common/links/link_data.h"
#include "common/snapshot/snapshot.h"

namespace tundish::links {

// What a link model can be trained on. They bound its time and memory.
inline constexpr int kMaxModelFacts = 2'000'000;
inline constexpr int kMaxModelEntities = 200'000;
inline constexpr int kMaxModelRelations = 5'000;

// All the facts of a graph as training triples. Fails if they are past a limit, or fewer than two.
absl::StatusOr<LinkData> LinkDataOf(const snapshot::Snapshot& graph);

// Fails if the data came from another graph that had this name.
absl::Status CheckSameGraph(const LinkData& data, const snapshot::Snapshot& graph);

// All its facts, in its ids.
std::vector<Triple> TriplesOf(const snapshot::Snapshot& graph);

// `triple` is in the graph's ids. It gets its number of sources if the graph holds it, but not the sources.
void FillFact(const snapshot::Snapshot& graph, Triple triple, graph::v1::Fact& fact);

}  // namespace tundish::links
