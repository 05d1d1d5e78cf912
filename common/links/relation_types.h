#pragma once

#include <string_view>
#include <vector>

#include "common/links/link_data.h"

namespace tundish::links {

// A side of a relation is an N side if its queries have 1.5 answers or more on average, else a 1 side.
struct RelationType {
  bool many_heads = false;
  bool many_tails = false;
  // Whether it ever links an entity to itself.
  bool has_loops = false;

  bool HasManyAnswers(const Query& query) const { return query.wants_head ? many_heads : many_tails; }
  // "1-1", "1-N", "N-1" or "N-N".
  std::string_view name() const;
};

// By relation, from the training triples alone.
std::vector<RelationType> ClassifyRelations(const LinkData& data);

}  // namespace tundish::links
