#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <functional>
#include <memory>

#include "common/server/server.h"
#include "services/gateway/http.h"

namespace tundish::gateway {

// Sockets, TLS and threads around one handler, which runs on many threads at once.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const server::ServerOptions& options,
                                                           Handler handler,
                                                           absl::Duration stop_grace = absl::Seconds(5));

  // Takes no more connections, gives requests in progress the grace period, then abandons them.
  virtual ~HttpServer() = default;

  virtual int port() const = 0;
};

}  // namespace tundish::gateway
