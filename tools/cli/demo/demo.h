// The demo: model-written graphs, a simulated plant, and models that are trained on them.
#pragma once

#include "tools/cli/commands.h"

namespace tundish::cli {

// Loads what the stack lacks of all this, and starts training.
absl::Status LoadDemo(const Context& context);

// Its parts: the graph that explains the plant's defects, the other graphs, and the plant's history.
absl::Status LoadCasterGraph(const Context& context);
absl::Status LoadDemoGraphs(const Context& context);
absl::Status LoadDemoUnits(const Context& context);

// Plays one more heat into a stack that has that history, until the demo's limit of heats is reached.
absl::Status PlayDemoHeat(const Context& context);

void AddPlayCommand(CLI::App& units, Context& context);

}  // namespace tundish::cli
