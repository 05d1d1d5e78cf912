// The one way to call a service. The request's type says which method is meant.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>
#include <absl/time/time.h>
#include <google/protobuf/message.h>

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "common/table/table.h"

namespace grpc {
class Channel;
class ClientContext;
}  // namespace grpc

namespace tundish::client {

// A connection uses TLS if it has a CA file, or if it leaves the machine and no mesh protects it.
struct Security {
  std::string token;
  // PEM files. Without a CA file the system's authorities are trusted. The other two are for mutual TLS.
  std::string ca_file;
  std::string cert_file;
  std::string key_file;
  bool mesh_tls = false;
};

struct CallOptions {
  // Sent instead of the client's own.
  std::optional<std::string> token;
  // For all attempts together.
  absl::Duration timeout = absl::Minutes(30);
  // For how long an unreachable service is tried again. Attempts share a request id, so a write happens once.
  absl::Duration retry_for = absl::Seconds(3);
  // Names the call in the service's log, and stands in for an empty request_id field. Empty: a random one.
  std::string request_id;
  // Cancels the call, and with it the service's work.
  std::stop_token stop;
};

// Cheap to copy and safe to share between threads.
class Client {
 public:
  using Message = google::protobuf::Message;

  // Connects on first use. `process` names the service in messages. A name with several addresses is
  // balanced.
  static absl::StatusOr<Client> Make(std::string process, std::string address, const Security& security);

  absl::Status Call(const Message& request, Message& response, const CallOptions& options = {}) const;

  // Sends `table` in parts, the first of them with the fields of `request`.
  absl::Status Upload(const Message& request, const Table& table, Message& response,
                      const CallOptions& options = {}) const;

  // Reads each message of the answer into `part`, then calls `received`. A failure there ends the call.
  absl::Status Download(const Message& request, Message& part, absl::FunctionRef<absl::Status()> received,
                        const CallOptions& options = {}) const;

  // Joins an answer that streams a table. `first` gets its other fields.
  absl::StatusOr<Table> DownloadTable(const Message& request, Message& first,
                                      const CallOptions& options = {}) const;

  // OK if the service answers its health check with SERVING.
  absl::Status CheckHealth(absl::Duration timeout) const;

  const std::string& address() const { return address_; }

 private:
  // An attempt clears `repeatable` once it has handed part of an answer on.
  using Attempt = absl::FunctionRef<absl::Status(grpc::ClientContext&, bool& repeatable)>;
  using Reader = absl::FunctionRef<absl::Status(absl::FunctionRef<bool(Message&)> read)>;

  Client() = default;
  absl::Status Retried(const CallOptions& options, Attempt attempt) const;
  absl::Status ReadStream(const Message& request, const CallOptions& options, Reader reader) const;

  std::string process_;
  std::string address_;
  std::string token_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace tundish::client
