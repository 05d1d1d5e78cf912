// The commands of those who run a stack.
#pragma once

#include "tools/cli/context.h"

namespace tundish::cli {

void AddBackupCommands(CLI::App& app, Context& context);
void AddSecretCommands(CLI::App& app, Context& context);
void AddWatchCommands(CLI::App& app, Context& context);

}  // namespace tundish::cli
