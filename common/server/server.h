// The one way to serve gRPC: tokens and roles, overload, logs, metrics, health and reflection around plain
// handlers.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>
#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/base/call.h"
#include "common/server/metrics.h"
#include "common/table/table.h"

namespace tundish::server {

struct ServerOptions {
  // HOST:PORT. Port 0 takes a free one.
  std::string listen;
  std::string tokens_file;
  // PEM files. With a client CA file, callers must show a certificate from it.
  std::string cert_file;
  std::string key_file;
  std::string client_ca_file;
  bool mesh_tls = false;
  int max_working = 8;
  int max_waiting = 64;

  // Fails if tokens would cross a network in plain text.
  absl::Status CheckProtected() const;
};

// Sends the next message of a streamed answer; false once the caller has gone.
using Send = absl::FunctionRef<bool(const google::protobuf::Message&)>;

// The methods that a process serves. A handler's request type says which method it is, and its form must
// match that method's streaming. Handlers run on many threads at once. Their objects must outlive the Server.
class Handlers {
 public:
  struct Exchange {
    const Call& call;
    const google::protobuf::Message& request;
    const Table& uploaded;
    google::protobuf::Message& response;
    Send send;
  };
  struct Entry {
    const google::protobuf::Descriptor* request;
    std::function<absl::Status(const Exchange&)> handle;
  };

  template <typename Service, typename Request, typename Response>
  void Add(Service* service, absl::Status (Service::*unary)(const Call&, const Request&, Response&)) {
    entries_.push_back({Request::descriptor(), [=](const Exchange& e) {
                          return (service->*unary)(e.call, static_cast<const Request&>(e.request),
                                                   static_cast<Response&>(e.response));
                        }});
  }

  // The handler gets the first message without its table, and the whole table.
  template <typename Service, typename Request, typename Response>
  void Add(Service* service,
           absl::Status (Service::*upload)(const Call&, const Request&, const Table&, Response&)) {
    entries_.push_back({Request::descriptor(), [=](const Exchange& e) {
                          return (service->*upload)(e.call, static_cast<const Request&>(e.request),
                                                    e.uploaded, static_cast<Response&>(e.response));
                        }});
  }

  template <typename Service, typename Request>
  void Add(Service* service, absl::Status (Service::*download)(const Call&, const Request&, Send)) {
    entries_.push_back({Request::descriptor(), [=](const Exchange& e) {
                          return (service->*download)(e.call, static_cast<const Request&>(e.request), e.send);
                        }});
  }

  // Sets some metrics, every few seconds while the process serves.
  using Gauge = std::function<void(Metrics&)>;
  void AddGauge(Gauge gauge) { gauges_.push_back(std::move(gauge)); }

  const std::vector<Entry>& entries() const { return entries_; }
  const std::vector<Gauge>& gauges() const { return gauges_; }

 private:
  std::vector<Entry> entries_;
  std::vector<Gauge> gauges_;
};

class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options, Handlers handlers,
                                                       Metrics& metrics);

  // Reports NOT_SERVING, gives calls in progress a few seconds, then cancels them.
  virtual ~Server() = default;

  virtual int port() const = 0;
};

}  // namespace tundish::server
