#pragma once

#include <absl/status/status.h>

#include <string>
#include <vector>

#include "services/gateway/http.h"

namespace tundish::gateway {

// Refuses a request for a name that is neither loopback nor allowed, as after DNS rebinding, and one that a
// page of another site sent.
absl::Status CheckHostAndOrigin(const HttpRequest& request, const std::vector<std::string>& allowed_hosts);

}  // namespace tundish::gateway
