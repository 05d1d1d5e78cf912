// From a user's words to entities.
#pragma once

#include <absl/status/statusor.h>

#include <string_view>
#include <vector>

#include "common/snapshot/snapshot.h"

namespace tundish::snapshot {

struct Match {
  EntityId entity;
  // The name, label or alias that came nearest.
  std::string_view text;
  // From 0 to 1.
  double score;
};

// The nearest entities, best first. An empty query gives those with the most facts.
absl::StatusOr<std::vector<Match>> Search(const Snapshot& snapshot, std::string_view query, int limit);

// The entities with a name, label or alias of exactly these words, which are as WordsOf gives them.
std::vector<Match> WithKey(const Snapshot& snapshot, std::u32string_view words);

// True if an entity has this type, or the ontology defines it.
bool HasType(const Snapshot& snapshot, std::string_view type_key);

// The one entity that the words mean: its name, label or alias, whatever the case, accents and spelling, with
// one typo at most, perhaps in a question ("what causes …?"). Otherwise NOT_FOUND with the nearest names, or
// INVALID_ARGUMENT if they fit several.
absl::StatusOr<EntityId> Resolve(const Snapshot& snapshot, std::string_view words);

// The relation with this name, whatever its case and spacing; otherwise NOT_FOUND with the choices.
absl::StatusOr<RelationId> ResolveRelation(const Snapshot& snapshot, std::string_view name);

}  // namespace tundish::snapshot
