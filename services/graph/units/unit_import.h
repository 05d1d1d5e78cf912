#pragma once

#include "common/base/call.h"
#include "common/store/database.h"
#include "common/table/table.h"
#include "tundish/graph/v1/units.pb.h"

namespace tundish::graph::units {

// All rows that can be taken, and the record of the request, go into one transaction.
absl::Status Import(store::Database& database, const Call& call, const v1::ImportUnitsRequest& request,
                    const Table& table, v1::ImportUnitsResponse& response);

}  // namespace tundish::graph::units
