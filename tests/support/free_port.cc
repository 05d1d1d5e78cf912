#include "tests/support/free_port.h"

#include <arpa/inet.h>
#include <unistd.h>

#include "common/base/status.h"

namespace tundish::test {
namespace {

bool CanBind(int port) {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const bool free = bind(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(probe);
  return free;
}

}  // namespace

absl::StatusOr<FreePorts> FreePorts::Reserve() {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / absl::StrCat("tundish-ports-", getuid());
  RETURN_IF_ERROR(MakePrivateFolder(folder));
  // Below the ports that the kernel gives to outgoing connections.
  for (int first = 21000; first < 32000; first += kCount) {
    auto reservation = FileLock::Take(folder / absl::StrCat(first), absl::ZeroDuration());
    bool free = reservation.ok();
    for (int port = first; free && port < first + kCount; ++port) free = CanBind(port);
    if (free) return FreePorts{first, *std::move(reservation)};
  }
  return absl::ResourceExhaustedError("no free ports");
}

}  // namespace tundish::test
