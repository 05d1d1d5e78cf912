#include "tools/cli/commands.h"

namespace tundish::cli {

absl::Status LoadDemo(const Context&) {
  return absl::UnimplementedError("the demo graph is not built in yet");
}

}  // namespace tundish::cli
