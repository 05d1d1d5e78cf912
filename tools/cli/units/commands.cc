#include "tools/cli/commands.h"

namespace tundish::cli {

void AddUnitCommands(CLI::App&, Context&) {}

}  // namespace tundish::cli
