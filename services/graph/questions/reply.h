// An answer while it is put together.
#pragma once

#include "services/graph/ontology/meanings.h"

namespace tundish::graph {

struct Item {
  EntityId entity;
  // Those that make it an answer.
  std::vector<Step> facts;
  std::string detail;
  std::optional<int> count;
};

struct Reply {
  // The question as it was taken.
  std::string understood;
  // What the items continue, or what to say if there are none.
  std::string text;
  std::vector<Item> items;
  std::string filter;
  // True if the text is the whole answer.
  bool complete = false;
};

// One item for each entity that the steps reach: most sources first, then the greatest weight, then by name.
std::vector<Item> Ranked(const snapshot::Snapshot& graph, const std::vector<Step>& steps);

// An entity that a search reached, by way of the one at place `parent`.
struct Reached {
  Step step;
  int parent;
};

// Breadth first, within the limit of hops; each entity once, and not `start`.
std::vector<Reached> Reach(EntityId start, absl::FunctionRef<std::vector<Step>(EntityId)> next);
// From the start to the one at `place`.
std::vector<Step> WayTo(const std::vector<Reached>& reached, int place);

}  // namespace tundish::graph
