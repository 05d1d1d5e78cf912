#include "tests/support/free_port.h"

#include <unistd.h>

#include "common/base/address.h"
#include "common/base/status.h"

namespace tundish::test {

absl::StatusOr<FreePorts> FreePorts::Reserve() {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / absl::StrCat("tundish-ports-", getuid());
  RETURN_IF_ERROR(MakePrivateFolder(folder));
  // Below the ports that the kernel gives to outgoing connections.
  for (int first = 21000; first < 32000; first += kCount) {
    auto reservation = FileLock::Take(folder / absl::StrCat(first), absl::ZeroDuration());
    bool free = reservation.ok();
    for (int port = first; free && port < first + kCount; ++port) free = IsPortFree(port);
    if (free) return FreePorts{first, *std::move(reservation)};
  }
  return absl::ResourceExhaustedError("no free ports");
}

}  // namespace tundish::test
