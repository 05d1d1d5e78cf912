// Facts on their way to the queue.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "common/snapshot/snapshot.h"
#include "services/graph/review/queue.h"

namespace tundish::graph {

// Spells the fact with the names that the graph goes by now, or says why they cannot be names.
absl::Status Respell(const snapshot::Snapshot& graph, v1::Triple& fact);

// The next two take a fact that is respelled.
bool IsRecorded(const snapshot::Snapshot& graph, const v1::Triple& fact);
// True if it joins an entity to itself, or the ontology rules it out. The item's types count for entities
// that have none.
bool IsRuledOut(const snapshot::Snapshot& graph, const v1::ReviewItem& item);

// Gathers the distinct facts of a call, and leaves out those that need no reviewer.
class Proposals {
 public:
  explicit Proposals(const snapshot::Snapshot& graph) : graph_(graph) {}

  absl::Status Add(v1::ReviewItem item);

  // What would become of them.
  absl::Status Count(Queue queue, v1::ProposalCounts& counts) const;
  absl::Status Enqueue(Queue queue, const Call& call, v1::ProposalCounts& counts) const;

  // For a caller that learns its document's id only as it stores the document.
  void SetDocument(int id);

 private:
  const snapshot::Snapshot& graph_;
  std::vector<v1::ReviewItem> items_;
  // By key: the place in items_, or -1 for one that is left out.
  absl::flat_hash_map<std::string, int> seen_;
  v1::ProposalCounts left_out_;
};

}  // namespace tundish::graph
