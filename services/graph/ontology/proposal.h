#pragma once

#include "common/snapshot/snapshot.h"

namespace tundish::graph {

// Describes how a graph uses its types, relations and attributes. What is rare is left out, so that checking
// the graph against the proposal lists the outliers. What the present ontology defines stays as it is.
v1::Ontology ProposeOntology(const snapshot::Snapshot& graph);

}  // namespace tundish::graph
