#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/server/metrics.h"
#include "common/server/server.h"
#include "services/gateway/forwarder.h"
#include "services/gateway/http.h"

namespace tundish::gateway {

// Every path that the gateway serves, and what all answers share: checks, headers, logs and metrics.
class Gateway {
 public:
  // `metrics` must outlive it.
  static absl::StatusOr<std::unique_ptr<Gateway>> Make(Clients clients, const server::ServerOptions& options,
                                                       std::vector<std::string> allowed_hosts,
                                                       server::Metrics& metrics);

  // Thread-safe.
  HttpResponse Handle(const HttpRequest& request);

 private:
  struct Route {
    // GET, which includes HEAD, or POST.
    std::string verb;
    std::function<absl::StatusOr<HttpResponse>(const HttpRequest&, const std::string& request_id)> answer;
    // Logged even if it succeeds.
    bool writes = false;
    // Probes come by the machine's address, which need not be an allowed host.
    bool any_host = false;
  };

  Gateway(Clients clients, const server::ServerOptions& options, std::vector<std::string> allowed_hosts,
          server::Metrics& metrics);

  void AddMethods(const Protocol& protocol);
  void AddFile(std::string_view path, std::string_view content_type, std::string_view content);
  absl::StatusOr<HttpResponse> Answer(const Route* route, const HttpRequest& request,
                                      const std::string& request_id) const;
  absl::Status NoSuchPath(std::string_view path) const;

  Forwarder forwarder_;
  const std::vector<std::string> allowed_hosts_;
  server::Metrics& metrics_;
  absl::flat_hash_map<std::string, Route> routes_;
};

}  // namespace tundish::gateway
