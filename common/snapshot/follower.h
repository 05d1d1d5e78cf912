#pragma once

#include <string>

#include "common/client/client.h"
#include "common/snapshot/snapshot_cache.h"

namespace tundish::snapshot {

// A service's own copies of the graphs, which outlast an outage of `graph`. Safe to share between threads.
class Follower {
 public:
  explicit Follower(client::Client graph) : graph_(std::move(graph)) {}

  // Calls `graph` only if the copy is missing or older than `min_revision`.
  absl::StatusOr<SnapshotPtr> Get(const std::string& graph, int min_revision = 0);

  // Calls `graph` for what is new, and fails if it is down.
  absl::StatusOr<SnapshotPtr> Latest(const std::string& graph);

  // Exactly that revision, downloaded afresh and not kept.
  absl::StatusOr<SnapshotPtr> Pinned(const std::string& graph, int revision) const;

  // Brings every graph up to date, drops deleted ones, and logs when that starts or stops failing. For one
  // thread, about once a second.
  // Returns how long ago it last had them all.
  absl::Duration Poll();

 private:
  absl::StatusOr<SnapshotPtr> Download(const SnapshotPtr& base, int until_revision) const;
  absl::Status CatchUp();

  const client::Client graph_;
  SnapshotCache cache_;
  bool following_ = true;
  absl::Time caught_up_ = absl::Now();
};

}  // namespace tundish::snapshot
