#pragma once

#include "common/server/server.h"

namespace tundish::server {

// Of services that each have `void Mount(Handlers&)`, and outlive the Server.
template <typename... Services>
Handlers HandlersOf(Services&... services) {
  Handlers handlers;
  (services.Mount(handlers), ...);
  return handlers;
}

}  // namespace tundish::server
