#pragma once

#include <absl/status/statusor.h>

#include "common/snapshot/snapshot.h"
#include "common/table/table.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::fuzz {

// The next revision, made as the service makes it.
absl::StatusOr<snapshot::SnapshotPtr> Imported(const snapshot::SnapshotPtr& before, const Table& table,
                                               const graph::v1::ImportTableRequest& request);

// The demo's maintenance graph: assets, failure modes and work orders.
const snapshot::SnapshotPtr& Plant();

}  // namespace tundish::fuzz
