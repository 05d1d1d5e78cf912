#pragma once

#include "common/base/call.h"
#include "common/store/database.h"
#include "common/table/table.h"
#include "tundish/graph/v1/units.pb.h"

namespace tundish::graph::units {

// Writes the rows in short transactions, so that graphs can be edited meanwhile. The request is recorded
// after the last, and an import that is repeated after an interruption only adds what is missing.
absl::Status Import(store::Database& database, const Call& call, const v1::ImportUnitsRequest& request,
                    const Table& table, v1::ImportUnitsResponse& response);

}  // namespace tundish::graph::units
