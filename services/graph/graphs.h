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
  // Each may be called again if another replica writes first.
  struct Write {
    absl::FunctionRef<absl::Status(Draft&)> draft;
    // Fills the response. The two are the same if the draft was empty.
    absl::FunctionRef<void(const snapshot::Snapshot& before, const snapshot::Snapshot& after)> report;
    // More to write in the transaction that publishes the revision.
    std::function<absl::Status(store::Transaction&)> commit;
    bool may_create = false;
    bool dry_run = false;
  };

  explicit Graphs(GraphStore store) : store_(store) {}

  const GraphStore& store() const { return store_; }

  // The latest revision, or NOT_FOUND with the graphs that there are.
  absl::StatusOr<snapshot::SnapshotPtr> Current(const std::string& graph);

  // The same, but revision 0 if there is no such graph.
  absl::StatusOr<snapshot::SnapshotPtr> CurrentOrEmpty(const std::string& graph);

  // Makes the next revision, once for each request.
  absl::Status Apply(const Call& call, const std::string& graph, const Write& write,
                     google::protobuf::Message& response);

  // Writes something that belongs to the graph and makes no revision, once for each request.
  absl::Status WriteBeside(const Call& call, const snapshot::Snapshot& graph,
                           google::protobuf::Message& response, store::Database::Work work) const;

  absl::Status Delete(const Call& call, const std::string& graph, v1::Graph& deleted,
                      google::protobuf::Message& response);

  // Whoever keeps such things follows undos and deletions, in their transactions. Call these before serving.
  using Undone = std::function<absl::Status(store::Transaction&, const std::string& graph, int revision)>;
  using Deleted = std::function<absl::Status(store::Transaction&, const std::string& graph)>;
  void OnUndo(Undone follow) { on_undo_.push_back(std::move(follow)); }
  void OnDelete(Deleted follow) { on_delete_.push_back(std::move(follow)); }

 private:
  absl::Status NoSuchGraph(const std::string& graph) const;
  absl::StatusOr<snapshot::SnapshotPtr> CaughtUp(snapshot::SnapshotPtr known) const;
  // Returns the latest revision that it knows of.
  absl::StatusOr<snapshot::SnapshotPtr> Attempt(const Call& call, const snapshot::SnapshotPtr& before,
                                                const Write& write,
                                                google::protobuf::Message& response) const;

  const GraphStore store_;
  snapshot::SnapshotCache cache_;
  std::vector<Undone> on_undo_;
  std::vector<Deleted> on_delete_;
};

// A Write::report that gives only the new revision.
template <typename Response>
auto ReportRevision(Response& response) {
  return [&response](const snapshot::Snapshot&, const snapshot::Snapshot& after) {
    response.set_revision(after.revision());
  };
}

}  // namespace tundish::graph
