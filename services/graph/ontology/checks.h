// What is wrong with a graph. Every check takes time in proportion to the graph's size.
#pragma once

#include "services/graph/ontology/meanings.h"
#include "tundish/graph/v1/ontology.pb.h"

namespace tundish::graph {

// Counts every issue, and words only those that are listed.
class Issues {
 public:
  // Lists up to `limit` of each kind, or only of the kind `only`.
  Issues(const snapshot::Snapshot& graph, v1::IssueKind only, int limit)
      : graph_(graph), only_(only), limit_(limit) {}

  void Add(v1::IssueKind kind, std::optional<EntityId> entity, std::span<const Step> facts,
           absl::FunctionRef<std::string()> message);

  // The entity as a message names it.
  std::string Named(EntityId entity) const;

  int total() const;
  void MoveTo(v1::CheckGraphResponse& response) &&;

 private:
  const snapshot::Snapshot& graph_;
  const v1::IssueKind only_;
  const int limit_;
  std::array<int, v1::IssueKind_ARRAYSIZE> counts_{};
  std::array<std::vector<v1::Issue>, v1::IssueKind_ARRAYSIZE> listed_;
};

// Undefined names, wrong types, cardinalities, attributes, and the loops and pairs that the ontology forbids.
void CheckAgainstOntology(const snapshot::Snapshot& graph, Issues& issues);
// How many of those there are.
int CountViolations(const snapshot::Snapshot& graph);

// Contradictions that need no ontology, causal cycles, and defects without a cause or a remedy.
void CheckKnowledge(const Meanings& meanings, Issues& issues);

}  // namespace tundish::graph
