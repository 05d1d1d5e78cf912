// The record of every write: it makes a retry harmless, and it is the audit trail.
#pragma once

#include <google/protobuf/message.h>

#include "common/base/call.h"
#include "common/store/database.h"

namespace tundish::store {

// If this request has been carried out, puts its answer in `response` and returns true.
absl::StatusOr<bool> Replay(Database& database, const Call& call, google::protobuf::Message& response);

// Runs `work`, which fills `response`, and records the request in the same transaction. If the request has
// been carried out already, `work` does not run and `response` gets the first answer.
absl::Status WriteOnce(Database& database, const Call& call, google::protobuf::Message& response,
                       Database::Work work);

}  // namespace tundish::store
