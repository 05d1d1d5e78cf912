// What a route model has learnt, as text.
#pragma once

#include "tools/cli/model_cards.h"
#include "tundish/route/v1/card.pb.h"

namespace tundish::cli {

// `route plant` and `route tree`.
void AddRouteCardCommands(CLI::App& route, Context& context);

// Its routes, and its gain if it has one.
std::string ForkLine(const route::v1::Fork& fork);

// The rows that were left out, with a line for each reason.
std::vector<std::string> SkippedLines(const route::v1::RouteCard& card);

}  // namespace tundish::cli
