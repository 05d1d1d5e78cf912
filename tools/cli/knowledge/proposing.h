#pragma once

#include "tools/cli/context.h"
#include "tundish/graph/v1/review.pb.h"

namespace tundish::cli {

// "3 queued for review, 1 already in the graph".
std::string CountsText(const graph::v1::ProposalCounts& counts);

// Sends any number of facts to the graph's review queue, and tells what became of them on standard error.
absl::Status Propose(const Context& context, const std::string& graph,
                     const std::vector<graph::v1::ProposedFact>& facts);

}  // namespace tundish::cli
