#include "common/server/audit_service.h"

#include <google/protobuf/util/time_util.h>

#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/base/time.h"

namespace tundish::server {

absl::Status AuditService::ListWrites(const Call&, const common::v1::ListWritesRequest& request,
                                      common::v1::ListWritesResponse& response) {
  using google::protobuf::util::TimeUtil;
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  if (!TimeUtil::IsTimestampValid(request.start_time()))
    return InvalidArgument("start_time is not a valid time");
  return database_.Read([&](store::Transaction& transaction) {
    return transaction.Query(
        "SELECT time_ms, caller, method, request_id FROM requests WHERE time_ms >= $1 AND ($2 = '' OR caller "
        "= $2) "
        "ORDER BY time_ms, caller, request_id LIMIT $3 OFFSET $4",
        {TimeUtil::TimestampToMilliseconds(request.start_time()), request.caller(), int64_t{page.size + 1},
         page.position},
        [&](const store::Row& row) {
          if (response.writes_size() == page.size) {
            response.set_next_page_token(absl::StrCat(page.position + page.size));
            return absl::OkStatus();
          }
          common::v1::Write& write = *response.add_writes();
          *write.mutable_time() = TimestampFromMs(row.Int(0));
          write.set_caller(row.Text(1));
          write.set_method(row.Text(2));
          write.set_request_id(row.Text(3));
          return absl::OkStatus();
        });
  });
}

}  // namespace tundish::server
