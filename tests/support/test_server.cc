#include "tests/support/test_server.h"

#include "common/base/enum_words.h"
#include "common/base/services.h"
#include "common/server/tokens.h"

namespace tundish::test {

TestServer::TestServer(server::Handlers handlers, server::ServerOptions options) {
  for (const char* role : {"reader", "editor", "admin"}) {
    tokens_[role] = Must(server::AddToken(
        tokens_file(), {.name = role, .role = Must(ParseEnumWord<common::v1::Role>("role", role))}));
  }
  if (options.listen.empty()) options.listen = Loopback(0);
  options.tokens_file = tokens_file();
  server_ = Must(server::Server::Start(options, std::move(handlers), metrics_));
}

std::string TestServer::address() const { return Loopback(server_->port()); }

client::Client TestServer::Connect(const std::string& role) const {
  return Must(client::Client::Make("test", address(), {.token = Token(role)}));
}

}  // namespace tundish::test
