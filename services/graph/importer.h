// From a file's rows to a revision and its report.
#pragma once

#include "common/table/table.h"
#include "services/graph/draft.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::graph {

// Drafts the import, and fills in what the report can say before the revision exists.
absl::Status DraftImport(const Table& table, const v1::ImportTableRequest& request, Draft& draft,
                         v1::ImportTableResponse& report);

}  // namespace tundish::graph
