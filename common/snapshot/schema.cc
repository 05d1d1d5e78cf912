#include "common/snapshot/schema.h"

#include <algorithm>

#include "common/base/text.h"

namespace tundish::snapshot {
namespace {

std::optional<int> Find(const absl::flat_hash_map<std::string, int>& places, std::string_view key) {
  const auto found = places.find(key);
  return found == places.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Schema::Schema(graph::v1::Ontology ontology) : ontology_(std::move(ontology)) {
  for (int type = 0; type < ontology_.types_size(); ++type)
    types_.emplace(Squeezed(ontology_.types(type).name()), type);
  std::vector<std::optional<int>> parents;
  for (const auto& type : ontology_.types()) parents.push_back(FindType(Squeezed(type.parent())));
  for (int type = 0; type < ontology_.types_size(); ++type) {
    std::vector<int>& lineage = lineages_.emplace_back();
    for (std::optional<int> next = type; next && std::ranges::count(lineage, *next) == 0;
         next = parents[*next])
      lineage.push_back(*next);
  }
  for (const graph::v1::RelationDefinition& relation : ontology_.relations()) {
    relations_.emplace(Squeezed(relation.name()), domains_.size());
    domains_.push_back(WithSubtypes(relation.domain()));
    ranges_.push_back(WithSubtypes(relation.range()));
  }
}

std::optional<int> Schema::FindType(std::string_view key) const { return Find(types_, key); }

std::optional<int> Schema::FindRelation(std::string_view key) const { return Find(relations_, key); }

Schema::TypeSet Schema::WithSubtypes(const google::protobuf::RepeatedPtrField<std::string>& names) const {
  if (names.empty()) return {};
  TypeSet named(lineages_.size());
  for (const std::string& name : names) {
    if (const auto type = FindType(Squeezed(name))) named[*type] = true;
  }
  TypeSet all;
  for (const std::vector<int>& lineage : lineages_)
    all.push_back(std::ranges::any_of(lineage, [&](int type) -> bool { return named[type]; }));
  return all;
}

bool Schema::Fits(const TypeSet& allowed, std::string_view type_key) const {
  if (allowed.empty()) return true;
  const std::optional<int> type = FindType(type_key);
  return !type || allowed[*type];
}

}  // namespace tundish::snapshot
