// HTTP over a bare socket, so that a test can send what no client library would.
#pragma once

#include <string>

namespace tundish::test {

struct Reply {
  // 0 if the connection ended without an answer.
  int status = 0;
  std::string head;
  std::string body;
};

// To a loopback port. If nothing listens there, it ends without an answer. The destructor hangs up.
class Connection {
 public:
  explicit Connection(int port);
  Connection(const Connection&) = delete;
  ~Connection();

  void Send(const std::string& bytes) const;
  // Waits for one whole answer.
  Reply Receive() const;

  // Both of those, for a well-formed call.
  Reply Post(const std::string& path, const std::string& token, const std::string& body) const;

 private:
  int socket_;
};

}  // namespace tundish::test
