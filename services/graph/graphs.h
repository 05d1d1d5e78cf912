#pragma once

#include <google/protobuf/message.h>

#include "common/base/call.h"
#include "common/snapshot/snapshot_cache.h"
#include "services/graph/draft.h"
#include "services/graph/graph_store.h"

namespace tundish::graph {

// The store and its snapshots, kept in step. Safe to share between threads; replicas may share the store.
class Graphs {
 public:
  // Both may be called again if another replica writes first.
  struct Write {
    absl::FunctionRef<absl::Status(Draft&)> draft;
    // Fills the response. The two are the same if the draft was empty.
    absl::FunctionRef<void(const snapshot::Snapshot& before, const snapshot::Snapshot& after)> report;
    bool may_create = false;
    bool dry_run = false;
  };

  explicit Graphs(GraphStore store) : store_(store) {}

  const GraphStore& store() const { return store_; }

  // The latest revision, or NOT_FOUND with the graphs that there are.
  absl::StatusOr<snapshot::SnapshotPtr> Current(const std::string& graph);

  // Makes the next revision, once for each request.
  absl::Status Apply(const Call& call, const std::string& graph, const Write& write,
                     google::protobuf::Message& response);

 private:
  absl::Status NoSuchGraph(const std::string& graph) const;
  absl::StatusOr<snapshot::SnapshotPtr> CaughtUp(snapshot::SnapshotPtr known) const;
  // Returns the latest revision that it knows of.
  absl::StatusOr<snapshot::SnapshotPtr> Attempt(const Call& call, const snapshot::SnapshotPtr& before,
                                                const Write& write,
                                                google::protobuf::Message& response) const;

  const GraphStore store_;
  snapshot::SnapshotCache cache_;
};

}  // namespace tundish::graph
