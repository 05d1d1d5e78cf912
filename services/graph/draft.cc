#include "services/graph/draft.h"

#include <absl/strings/match.h>

#include <cfloat>

#include "common/base/enum_words.h"
#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/header.h"
#include "services/graph/default_roles.h"

namespace tundish::graph {

absl::Status CheckName(std::string_view name) {
  if (name.empty()) return InvalidArgument("a name is empty");
  if (name.size() > kMaxNameBytes)
    return InvalidArgument(Quoted(name), " is past the limit of 1,024 bytes a name");
  if (absl::StrContains(name, '\0')) return InvalidArgument(Quoted(name), " has a NUL character");
  return absl::OkStatus();
}

bool IsReservedAttribute(const std::string& name) {
  return Header{.names = {name}}.Find({"name", "label", "type", "aliases"}).has_value();
}

void AddIds(EntityId head, RelationId relation, EntityId tail, v1::FactColumns& facts) {
  facts.add_heads(head);
  facts.add_relations(relation);
  facts.add_tails(tail);
}

std::string InWords(const v1::Triple& triple) {
  return absl::StrCat(Quoted(triple.head()), " ", Quoted(triple.relation()), " ", Quoted(triple.tail()));
}

absl::Status CheckWeight(double weight) {
  return weight >= 0 && weight <= FLT_MAX
             ? absl::OkStatus()
             : InvalidArgument("the weight ", weight, " is not a number from 0 up");
}

absl::StatusOr<EntityId> Draft::Entity(std::string_view text) {
  std::string buffer;
  const std::string_view name = CanonicalName(text, buffer);
  if (const auto found = new_entities_.find(name); found != new_entities_.end()) return found->second;
  if (const auto known = base_.FindEntity(name)) return *known;
  RETURN_IF_ERROR(CheckName(name));
  const EntityId entity = base_.entity_ids() + new_entities_.size();
  new_entities_[*change_.add_new_entities() = name] = entity;
  return entity;
}

void Draft::Expect(std::string_view soon, std::string_view later) const {
  new_entities_.prefetch(later);
  // Volatile, or the compiler drops a search whose result is not used.
  [[maybe_unused]] const volatile bool found = new_entities_.contains(Probe{soon});
}

absl::StatusOr<RelationId> Draft::Relation(std::string_view text) {
  std::string buffer;
  const std::string_view name = CanonicalName(text, buffer);
  if (const auto found = new_relations_.find(name); found != new_relations_.end()) return found->second;
  if (const auto known = base_.FindRelation(name)) return *known;
  RETURN_IF_ERROR(CheckName(name));
  const RelationId relation = base_.relations().size() + new_relations_.size();
  if (relation >= kMaxRelations) return InvalidArgument("a graph can have at most 10,000 relations");
  v1::Relation& added = *change_.add_new_relations();
  added.set_name(name);
  added.set_role(DefaultRole(name));
  new_relations_[added.name()] = relation;
  return relation;
}

std::string_view Draft::RelationName(RelationId relation) const {
  const auto& known = base_.relations();
  return relation < known.size() ? known[relation].name
                                 : change_.new_relations(relation - known.size()).name();
}

void Draft::ReserveSources(int count) {
  v1::FactColumns& added = *change_.mutable_added();
  for (auto* ids :
       {added.mutable_heads(), added.mutable_relations(), added.mutable_tails(), added.mutable_rows()})
    ids->Reserve(count);
  added.mutable_weights()->Reserve(count);
  reserved_ = count;
  // Growing the table would read every name in it again.
  new_entities_.reserve(count / 8);
}

void Draft::AddSource(EntityId head, RelationId relation, EntityId tail, uint32_t row, float weight) {
  v1::FactColumns& added = *change_.mutable_added();
  AddIds(head, relation, tail, added);
  added.add_rows(row);
  added.add_weights(weight);
  if (added.heads_size() % 16'384 == 0 && added.heads_size() < reserved_ && grown_) grown_(added);
}

absl::Status Draft::Describe(EntityId entity, v1::EntityDescription said) {
  v1::Entity& described = *said.mutable_entity();
  if (!described.label().empty()) RETURN_IF_ERROR(CheckName(described.label()));
  if (!described.type().empty()) RETURN_IF_ERROR(CheckName(described.type()));
  for (const std::string& alias : described.aliases()) RETURN_IF_ERROR(CheckName(Trimmed(alias)));
  for (const auto& [key, value] : described.attributes()) RETURN_IF_ERROR(CheckName(Trimmed(key)));
  if (described.ByteSizeLong() > kMaxDescriptionBytes)
    return InvalidArgument("an entity's description is past the limit of 64 KiB");
  described.clear_name();
  described.set_id(entity);
  *change_.add_descriptions() = std::move(said);
  return absl::OkStatus();
}

absl::Status Draft::SetRole(RelationId relation, v1::RelationRole role) {
  RETURN_IF_ERROR(ParseEnumWord<v1::RelationRole>("role", EnumWord(role)).status());
  (*change_.mutable_roles())[relation] = role;
  return absl::OkStatus();
}

absl::Status Draft::GiveDefaultType(EntityId entity, std::string_view type) {
  if (type.empty()) return absl::OkStatus();
  v1::EntityDescription said;
  said.mutable_entity()->set_type(type);
  said.set_default_type(true);
  return Describe(entity, std::move(said));
}

void Draft::Merge(EntityId kept, EntityId merged) {
  // The entry names the entity that goes, which an earlier merge may have made another, so that it can be
  // parted.
  const auto survivor = [&](EntityId entity) {
    for (entity = base_.Survivor(entity); merged_into_.contains(entity);) entity = merged_into_[entity];
    return entity;
  };
  if (survivor(kept) == survivor(merged)) return;
  v1::Merge& merge = *change_.add_merges();
  merge.set_kept(survivor(kept));
  merge.set_merged(survivor(merged));
  merged_into_[merge.merged()] = merge.kept();
}

bool Draft::empty() const {
  return !insists_ && !change_.has_ontology() && change_.merges().empty() && change_.unmerged().empty() &&
         change_.added().heads().empty() && change_.removed().heads().empty() &&
         change_.descriptions().empty() && change_.roles().empty() && change_.revision().undoes() == 0;
}

}  // namespace tundish::graph
