#pragma once

#include <absl/status/status.h>

#include <functional>
#include <string>

#include "tundish/common/v1/access.pb.h"

namespace tundish {

// Who is asking, as a handler sees it. Valid until the handler returns.
struct Call {
  std::string caller;
  common::v1::Role role = common::v1::ROLE_UNSPECIFIED;
  // Such as "GraphService/EditFacts".
  std::string method;
  // The request's own, or one made for it.
  std::string request_id;
  // Of a write's request, to tell a retry from another request that reuses an id.
  std::string request_sha256;
  // True once the caller has gone or its deadline has passed.
  std::function<bool()> abandoned = [] { return false; };

  // The rule miner's pool that the token is bound to, if any.
  std::string pool;

  // Long work calls this between steps.
  absl::Status CheckWanted() const {
    return abandoned() ? absl::CancelledError("the call was cancelled or ran out of time") : absl::OkStatus();
  }
};

}  // namespace tundish
