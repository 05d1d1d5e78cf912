#include "common/base/address.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <arpa/inet.h>

#include "common/base/status.h"

namespace tundish {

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

}  // namespace tundish
