#include "tests/support/raw_http.h"

#include <absl/strings/match.h>
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

namespace tundish::test {

Connection::Connection(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const timeval patience{.tv_sec = 60};
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  std::ignore = connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

Connection::~Connection() { close(socket_); }

void Connection::Send(const std::string& bytes) const {
  send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

Reply Connection::Receive() const {
  Reply reply;
  for (size_t end = std::string::npos; end == std::string::npos;) {
    std::array<char, 2048> next;
    const ssize_t seen = recv(socket_, next.data(), next.size(), MSG_PEEK);
    if (seen <= 0) return {};
    const size_t before = reply.head.size();
    end = reply.head.append(next.data(), seen).find("\r\n\r\n");
    if (end != std::string::npos) reply.head.resize(end + 4);
    recv(socket_, next.data(), reply.head.size() - before, 0);
  }
  reply.status = std::stoi(reply.head.substr(9));
  const std::string length = "Content-Length: ";
  reply.body.resize(std::stoi(reply.head.substr(reply.head.find(length) + length.size())));
  if (!reply.body.empty() &&
      recv(socket_, reply.body.data(), reply.body.size(), MSG_WAITALL) != reply.body.size())
    return {};
  return reply;
}

Reply HttpCaller::Post(const std::string& path, const std::string& body) {
  if (!connection_) connection_.emplace(port_);
  connection_->Send(
      absl::StrCat("POST ", path, " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n",
                   "Authorization: Bearer ", token_, "\r\nContent-Length: ", body.size(), "\r\n\r\n", body));
  Reply reply = connection_->Receive();
  if (reply.status == 0 || absl::StrContains(reply.head, "Connection: close")) connection_.reset();
  return reply;
}

}  // namespace tundish::test
