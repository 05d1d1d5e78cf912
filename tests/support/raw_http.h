// HTTP over a bare socket, so that a test can send what no client library would.
#pragma once

#include <optional>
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

 private:
  int socket_;
};

// Makes well-formed calls, and keeps its connection until it is told to close it.
class HttpCaller {
 public:
  HttpCaller(int port, std::string token) : port_(port), token_(std::move(token)) {}

  Reply Post(const std::string& path, const std::string& body);

 private:
  const int port_;
  const std::string token_;
  std::optional<Connection> connection_;
};

}  // namespace tundish::test
