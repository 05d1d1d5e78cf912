#pragma once

#include "common/server/server.h"
#include "common/store/database.h"
#include "tundish/common/v1/audit.pb.h"

namespace tundish::server {

// tundish.common.v1.AuditService. The store must outlive it.
class AuditService {
 public:
  explicit AuditService(store::Database& database) : database_(database) {}

  void Mount(Handlers& handlers) { handlers.Add(this, &AuditService::ListWrites); }

 private:
  absl::Status ListWrites(const Call&, const common::v1::ListWritesRequest& request,
                          common::v1::ListWritesResponse& response);

  store::Database& database_;
};

}  // namespace tundish::server
