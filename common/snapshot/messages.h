// The parts of a snapshot as answers show them.
#pragma once

#include "common/snapshot/snapshot.h"
#include "tundish/graph/v1/resources.pb.h"

namespace tundish::snapshot {

void Fill(const Snapshot& snapshot, EntityId entity, graph::v1::EntityRef& out);
void Fill(const Snapshot& snapshot, EntityId entity, graph::v1::Entity& out);

// `edge` is one of the entity's outgoing edges, or one of its incoming ones.
void Fill(const Snapshot& snapshot, EntityId entity, const Edge& edge, bool outgoing, graph::v1::Fact& out);

// Adds the edge's sources until `out` has 20.
void AddSources(const Snapshot& snapshot, const Edge& edge,
                google::protobuf::RepeatedPtrField<graph::v1::Source>& out);

}  // namespace tundish::snapshot
