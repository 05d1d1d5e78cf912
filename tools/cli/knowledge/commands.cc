#include "tools/cli/commands.h"

namespace tundish::cli {

void AddKnowledgeCommands(CLI::App&, CLI::App&, Context&) {}

}  // namespace tundish::cli
