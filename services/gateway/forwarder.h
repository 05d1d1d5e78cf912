#pragma once

#include <absl/status/statusor.h>
#include <google/protobuf/descriptor.h>

#include <map>
#include <string>

#include "common/client/client.h"
#include "common/server/admission.h"
#include "common/server/server.h"
#include "services/gateway/http.h"
#include "services/gateway/protocol.h"

namespace tundish::gateway {

// By process.
using Clients = std::map<std::string, client::Client>;

// Answers the requests that need a token, which it hands on and never keeps. Thread-safe.
class Forwarder {
 public:
  Forwarder(Clients clients, const server::ServerOptions& options)
      : clients_(std::move(clients)), admission_(options.max_working, options.max_waiting) {}

  const Clients& clients() const { return clients_; }

  absl::StatusOr<HttpResponse> Forward(const HttpRequest& request, const std::string& request_id,
                                       const std::string& process,
                                       const google::protobuf::MethodDescriptor& method, Transfer transfer);

  absl::StatusOr<HttpResponse> Preview(const HttpRequest& request, const std::string& request_id);

 private:
  using Work = absl::FunctionRef<absl::StatusOr<HttpResponse>()>;

  // Runs `work` when there is room for it.
  absl::StatusOr<HttpResponse> Admitted(const HttpRequest& request, Work work);

  const Clients clients_;
  server::Admission admission_;
};

}  // namespace tundish::gateway
