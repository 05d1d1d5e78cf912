#include "common/links/relation_types.h"

#include <absl/container/flat_hash_set.h>

namespace tundish::links {

std::string_view RelationType::name() const {
  if (many_heads) return many_tails ? "N-N" : "N-1";
  return many_tails ? "1-N" : "1-1";
}

std::vector<RelationType> ClassifyRelations(const LinkData& data) {
  struct Ends {
    size_t facts = 0;
    absl::flat_hash_set<int32_t> heads;
    absl::flat_hash_set<int32_t> tails;
  };
  std::vector<Ends> ends(data.relations.size());
  std::vector<RelationType> types(ends.size());
  for (const auto& [head, relation, tail] : data.train) {
    ++ends[relation].facts;
    ends[relation].heads.insert(head);
    ends[relation].tails.insert(tail);
    if (head == tail) types[relation].has_loops = true;
  }
  for (size_t relation = 0; relation < ends.size(); ++relation) {
    const auto& [facts, heads, tails] = ends[relation];
    types[relation].many_heads = facts > 0 && 2 * facts >= 3 * tails.size();
    types[relation].many_tails = facts > 0 && 2 * facts >= 3 * heads.size();
  }
  return types;
}

}  // namespace tundish::links
