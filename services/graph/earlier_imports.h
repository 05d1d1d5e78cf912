// How an import stands to earlier ones of a file with its name.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <future>

#include "services/graph/draft.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::graph {

struct EarlierImports {
  // The revisions that stand and have the very same cells.
  absl::flat_hash_set<int> same_file;
  // True if the draft takes the place of an earlier file without having been told to.
  bool presumes_new_version = false;
};

// Has the draft, whose revision names its file, take back the import that it replaces, if there is one.
absl::StatusOr<EarlierImports> SettleEarlierImports(const v1::ImportTableRequest& request,
                                                    const std::shared_future<std::string>& sha256,
                                                    Draft& draft, v1::ImportTableResponse& report);

// Fails if the finished draft would lose most of what it replaces, as next month's export of one name would.
absl::Status CheckIsNewVersion(Draft& draft);

}  // namespace tundish::graph
