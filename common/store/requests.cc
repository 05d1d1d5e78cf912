#include "common/store/requests.h"

#include "common/base/status.h"
#include "common/base/time.h"

namespace tundish::store {
namespace {

absl::StatusOr<bool> Replay(Transaction& transaction, const Call& call, google::protobuf::Message& response) {
  bool found = false;
  RETURN_IF_ERROR(transaction.Query(
      "SELECT method, request_sha256, response FROM requests WHERE caller = $1 AND request_id = $2",
      {call.caller, call.request_id}, [&](const Row& row) {
        found = true;
        if (row.Text(0) == call.method && row.Text(1) == call.request_sha256) return row.Parse(2, response);
        return absl::AlreadyExistsError(absl::StrCat("request_id ", Quoted(call.request_id),
                                                     " was used for another call to ", row.Text(0),
                                                     "; give each new request an id of its own"));
      }));
  return found;
}

}  // namespace

absl::StatusOr<bool> Replay(Database& database, const Call& call, google::protobuf::Message& response) {
  return database.ReadValue([&](Transaction& transaction) { return Replay(transaction, call, response); });
}

absl::Status WriteOnce(Database& database, const Call& call, google::protobuf::Message& response,
                       Database::Work work) {
  return database.Write([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const bool done, Replay(transaction, call, response));
    if (done) return absl::OkStatus();
    RETURN_IF_ERROR(call.CheckWanted());
    RETURN_IF_ERROR(work(transaction));
    return transaction.Execute("INSERT INTO requests VALUES ($1, $2, $3, $4, $5, $6)",
                               {call.caller, call.request_id, call.method, NowMs(), call.request_sha256,
                                Bytes{response.SerializeAsString()}});
  });
}

}  // namespace tundish::store
