#pragma once

#include <memory>
#include <string>

#include "common/base/files.h"
#include "common/client/client.h"
#include "common/server/server.h"
#include "tests/support/matchers.h"

namespace tundish::test {

// Serves handlers in this process, on a loopback port. Its tokens are named after their roles.
class TestServer {
 public:
  explicit TestServer(server::Handlers handlers, server::ServerOptions options = {});

  std::string address() const;
  std::filesystem::path tokens_file() const { return folder_.path() / "tokens"; }
  server::Metrics& metrics() { return metrics_; }

  // `role` is reader, editor or admin.
  const std::string& Token(const std::string& role) const { return tokens_.at(role); }
  client::Client Connect(const std::string& role = "admin") const;

 private:
  TemporaryFolder folder_ = Must(TemporaryFolder::Make());
  std::map<std::string, std::string> tokens_;
  server::Metrics metrics_;
  std::unique_ptr<server::Server> server_;
};

// Calls a unary method with a request in text form.
template <typename Request, typename Response>
absl::StatusOr<Response> Ask(const client::Client& client, const std::string& request) {
  Response response;
  RETURN_IF_ERROR(client.Call(Proto<Request>(request), response));
  return response;
}

}  // namespace tundish::test
