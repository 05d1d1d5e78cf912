#include "services/graph/row_descriptions.h"

#include <google/protobuf/util/message_differencer.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/builder.h"
#include "services/graph/alias_cell.h"

namespace tundish::graph {
namespace {

// Adds to `hash` too, since a message's maps have no order to hash them in.
v1::Entity SaidIn(const RowCells& cells, const EntityColumns& columns, size_t& hash) {
  const auto cell = [&](std::optional<int> column) {
    const std::string_view text = column ? cells.Cell(*column) : "";
    hash = absl::HashOf(hash, text);
    return text;
  };
  v1::Entity entity;
  if (const std::string_view label = cell(columns.label); label != cells.Cell(columns.name))
    entity.set_label(label);
  const std::string_view type = cell(columns.type);
  entity.set_type(columns.first_type_only ? Trimmed(type.substr(0, type.find(';'))) : type);
  for (std::string& alias : SplitAliases(cell(columns.aliases))) entity.add_aliases(std::move(alias));
  for (const auto& [column, name] : columns.attributes) {
    if (const std::string_view value = cell(column); !value.empty())
      (*entity.mutable_attributes())[name] = value;
  }
  return entity;
}

}  // namespace

absl::StatusOr<bool> RowDescriptions::Add(const RowCells& cells) {
  bool any = false;
  for (const EntityColumns& columns : layout_.entities) {
    size_t hash = columns.name;
    v1::EntityDescription said;
    *said.mutable_entity() = SaidIn(cells, columns, hash);
    for (const std::string_view name : cells.NamesIn(columns.name)) {
      any = true;
      ASSIGN_OR_RETURN(const EntityId entity, draft_.Entity(name));
      Noted& noted = noted_[entity];
      if (!columns.default_type.empty() && (noted.typed_by == nullptr || &columns < noted.typed_by))
        noted.typed_by = &columns;
      // In a file of entities a bare name counts too: it makes the entity.
      const bool says_nothing = layout_.kind == v1::LAYOUT_LINKS && said.entity().ByteSizeLong() == 0;
      if (!says_nothing && std::exchange(noted.last_said, hash) != hash) RETURN_IF_ERROR(Say(entity, said));
    }
  }
  return any;
}

absl::Status RowDescriptions::Say(EntityId entity, v1::EntityDescription said) {
  const snapshot::Snapshot& graph = draft_.base();
  if (again_ && entity < graph.entity_ids()) {
    const v1::Entity* current = graph.Description(graph.Survivor(entity));
    if (current != nullptr &&
        (graph.Survivor(entity) != entity ||
         google::protobuf::util::MessageDifferencer::Equals(*current, snapshot::Redescribed(*current, said))))
      return absl::OkStatus();
  }
  noted_[entity].described = true;
  return draft_.Describe(entity, std::move(said));
}

absl::StatusOr<int> RowDescriptions::Finish() {
  std::vector<std::pair<EntityId, const EntityColumns*>> typed;
  for (const auto& [entity, noted] : noted_) {
    if (noted.typed_by != nullptr) typed.emplace_back(entity, noted.typed_by);
  }
  std::ranges::sort(typed);
  for (const auto& [entity, columns] : typed) {
    v1::EntityDescription said;
    said.mutable_entity()->set_type(columns->default_type);
    said.set_default_type(true);
    RETURN_IF_ERROR(Say(entity, std::move(said)));
  }
  return std::ranges::count_if(noted_, [](const auto& entry) { return entry.second.described; });
}

}  // namespace tundish::graph
