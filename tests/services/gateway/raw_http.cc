#include "tests/services/gateway/raw_http.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

namespace tundish::gateway {

Connection::Connection(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const timeval patience{.tv_sec = 30};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
}

Connection::~Connection() { close(socket_); }

void Connection::Send(const std::string& bytes) const {
  send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

Reply Connection::Receive() const {
  Reply reply;
  while (!reply.head.ends_with("\r\n\r\n")) {
    char next = 0;
    if (recv(socket_, &next, 1, 0) != 1) return {};
    reply.head += next;
  }
  reply.status = std::stoi(reply.head.substr(9));
  const std::string length = "Content-Length: ";
  reply.body.resize(std::stoi(reply.head.substr(reply.head.find(length) + length.size())));
  if (!reply.body.empty()) {
    EXPECT_EQ(recv(socket_, reply.body.data(), reply.body.size(), MSG_WAITALL), reply.body.size());
  }
  return reply;
}

}  // namespace tundish::gateway
