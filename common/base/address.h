#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

namespace tundish {

struct Address {
  // Without the brackets of an IPv6 address.
  std::string host;
  int port = 0;

  // HOST:PORT or [HOST]:PORT.
  static absl::StatusOr<Address> Parse(std::string_view text);

  // True for localhost and for loopback numbers. Other names are not looked up.
  bool IsLoopback() const;
};

// True if a server could listen on this port of 127.0.0.1.
bool IsPortFree(int port);
// True if one does.
bool AcceptsConnections(int port);

}  // namespace tundish
