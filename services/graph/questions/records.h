// Counting what a graph records. A record is an event entity, such as a work order. In a graph that has none
// for the question, it is a row of a file or a sentence of a document.
#pragma once

#include "services/graph/questions/intent.h"
#include "services/graph/questions/reply.h"

namespace tundish::graph {

// A record passes if it names any of these.
struct Condition {
  // The entity and its parts; of a maker or a model, its machines.
  static Condition Within(const Meanings& meanings, EntityId entity);
  static Condition OfType(const Meanings& meanings, std::string_view type_key);

  absl::flat_hash_set<EntityId> entities;
  std::string in_words;
};

struct Tallied {
  // Most records first.
  std::vector<Item> items;
  int records = 0;
  bool are_events = false;
  // Exactly what was counted, but for the grouping.
  std::string filter;
};

// Counts the records that pass every condition and the query's years, for each entity that `groups` accepts.
Tallied CountRecords(const Meanings& meanings, const std::vector<Condition>& conditions, const Query& query,
                     absl::FunctionRef<bool(const Step&)> groups);

}  // namespace tundish::graph
