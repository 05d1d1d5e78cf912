#include "common/base/address.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <arpa/inet.h>
#include <unistd.h>

#include "common/base/status.h"

namespace tundish {
namespace {

bool Probe(int port, int (*attempt)(int, const sockaddr*, socklen_t)) {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  // As servers do, or the closed connections of an earlier server would count.
  const int reuse = 1;
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse);
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const bool succeeded = attempt(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(probe);
  return succeeded;
}

}  // namespace

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  Address address;
  if (colon == std::string_view::npos || colon == 0 ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 || address.port > 65535) {
    return InvalidArgument(Quoted(text), " is not an address; write HOST:PORT, such as 127.0.0.1:7401");
  }
  address.host = absl::StripSuffix(absl::StripPrefix(text.substr(0, colon), "["), "]");
  return address;
}

bool Address::IsLoopback() const {
  in_addr number{};
  if (inet_pton(AF_INET, host.c_str(), &number) == 1) return ntohl(number.s_addr) >> 24 == 127;
  return host == "localhost" || host == "::1";
}

bool IsPortFree(int port) { return Probe(port, bind); }

bool AcceptsConnections(int port) { return Probe(port, connect); }

}  // namespace tundish
