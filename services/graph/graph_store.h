// Graphs in SQL: a log of revisions that is only appended to, until the whole graph is deleted.
#pragma once

#include <absl/status/statusor.h>

#include <deque>
#include <future>
#include <string>
#include <vector>

#include "common/snapshot/snapshot.h"
#include "common/store/batch.h"

namespace tundish::graph {

// Safe to share between threads.
class GraphStore {
 public:
  // A revision's rows, written but not yet part of the graph. The change must outlive it.
  struct Staged {
    explicit Staged(store::Database& database) : batch(database) {}
    store::Batch batch;
    std::deque<std::string> descriptions;
    int64_t facts = 0;
    // Last, so that it ends before the batch goes.
    std::future<absl::Status> early;
  };

  static absl::StatusOr<GraphStore> Open(store::Database& database);

  store::Database& database() const { return *database_; }

  // Without relations. A graph that does not exist has revision 0.
  absl::StatusOr<v1::Graph> Head(const std::string& graph) const;
  absl::StatusOr<std::vector<v1::Graph>> List() const;
  // "" if there is no such revision.
  absl::StatusOr<std::string> UidOf(const std::string& graph, int revision) const;

  // Writes the sources that there are so far on another thread, unless that is still busy with earlier ones.
  // They must stay where they are. Stage writes all the rest.
  static void StageEarly(const v1::FactColumns& added, Staged& staged);
  absl::Status Stage(const v1::GraphChange& change, Staged& staged) const;
  // `after` is the graph with the change. ABORTED if another replica has made that revision in the meantime.
  absl::Status Publish(store::Transaction& transaction, const v1::GraphChange& change, Staged& staged,
                       const snapshot::Snapshot& after) const;

  static absl::StatusOr<bool> Has(store::Transaction& transaction, const std::string& graph);
  static absl::Status Delete(store::Transaction& transaction, const std::string& graph);

  // The revisions after `since` up to `until`, in parts that fit a message. No transaction is open during
  // `take`.
  absl::Status ReadChanges(const std::string& graph, int since, int until,
                           absl::FunctionRef<absl::Status(v1::GraphChange&)> take) const;

 private:
  explicit GraphStore(store::Database& database) : database_(&database) {}

  absl::StatusOr<std::vector<v1::Graph>> Select(std::string_view condition, store::Values parameters) const;

  store::Database* database_;
};

}  // namespace tundish::graph
