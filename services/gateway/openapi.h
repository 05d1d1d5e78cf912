#pragma once

#include <string>
#include <vector>

#include "services/gateway/protocol.h"

namespace tundish::gateway {

// An OpenAPI 3.1 document, as JSON, of the methods that `processes` serve.
std::string OpenApiDocument(const Protocol& protocol, const std::vector<std::string>& processes);

}  // namespace tundish::gateway
