#include "common/links/link_data.h"

#include <absl/container/flat_hash_set.h>

namespace tundish::links {

int32_t Names::Add(std::string_view name) {
  const auto [entry, is_new] = ids_.try_emplace(name, size());
  if (is_new) names_.emplace_back(name);
  return entry->second;
}

std::optional<int32_t> Names::Find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

int32_t LinkData::AddEntity(std::string_view name, std::string_view label) {
  const int32_t id = entities.Add(name);
  if (id == labels.size()) labels.emplace_back(label);
  return id;
}

LinkData WithValidationHeldOut(const LinkData& data) {
  LinkData split{.relations = data.relations, .graph_uid = data.graph_uid};
  const auto entity = [&](int32_t id) { return split.AddEntity(data.entities[id], data.labels[id]); };
  const auto renumbered = [&](const Triple& triple) {
    return Triple{entity(triple.head), triple.relation, entity(triple.tail)};
  };
  const absl::flat_hash_set<Triple> held_out(data.valid.begin(), data.valid.end());
  for (const Triple& triple : data.train) {
    if (!held_out.contains(triple)) split.train.push_back(renumbered(triple));
  }
  split.seen = split.entities.size();
  for (const Triple& triple : data.valid) split.valid.push_back(renumbered(triple));
  for (int32_t id = 0; id < data.entities.size(); ++id) entity(id);
  return split;
}

}  // namespace tundish::links
