#pragma once

#include <absl/status/status.h>

#include "tundish/graph/v1/resources.pb.h"

namespace tundish::graph {

// Fails, with the place, if it is past a limit, defines a name twice, or uses one that it does not define.
absl::Status ValidateOntology(const v1::Ontology& ontology);

}  // namespace tundish::graph
