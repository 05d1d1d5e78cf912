#include "services/graph/exporter.h"

#include <cmath>
#include <map>

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "services/graph/alias_cell.h"
#include "services/graph/mappings/neo4j.h"

namespace tundish::graph {
namespace {

using snapshot::EntityId;

std::vector<Column> Facts(const snapshot::Snapshot& graph, bool each_source) {
  Column heads("head"), relations("relation"), tails("tail"), weights("weight"), roles("role"),
      origins("origin");
  for (EntityId head = 0; head < graph.entity_ids(); ++head) {
    for (const snapshot::Edge& edge : graph.Outgoing(head)) {
      const snapshot::Relation& relation = graph.relations()[edge.relation];
      for (const snapshot::Source& source : each_source ? edge.sources() : edge.sources().first(1)) {
        heads.AddText(graph.Name(head));
        relations.AddText(relation.name);
        tails.AddText(graph.Name(edge.other));
        weights.AddNumber(AsWritten(each_source ? source.weight : edge.weight().value_or(NAN)));
        roles.AddText(relation.role == relation.default_role ? "" : EnumWord(relation.role));
        const v1::Revision& revision = graph.RevisionAt(source.revision);
        if (each_source)
          origins.AddText(revision.file().empty()
                              ? revision.author()
                              : absl::StrCat(revision.file(), " row ", uint32_t{source.row}));
      }
    }
  }
  std::vector<Column> columns;
  for (Column* column : {&heads, &relations, &tails, &weights, &roles, &origins}) {
    if (columns.size() < 3 || column->bytes() > 0) columns.push_back(std::move(*column));
  }
  return columns;
}

absl::StatusOr<std::vector<Column>> Entities(const snapshot::Snapshot& graph) {
  std::vector<Column> columns = {Column("name"), Column("label"), Column("type"), Column("aliases")};
  std::map<std::string, Column> attributes;
  for (EntityId entity = 0; entity < graph.entity_ids(); ++entity) {
    if (!graph.Exists(entity)) continue;
    const v1::Entity* description = graph.Description(entity);
    const v1::Entity& said = description == nullptr ? v1::Entity::default_instance() : *description;
    RETURN_IF_ERROR(CheckTableSize(columns[0].size(), columns.size() + attributes.size(), 0));
    for (const auto& [key, value] : said.attributes()) attributes.try_emplace(key, key, columns[0].size());
    for (auto& [key, column] : attributes)
      column.AddText(said.attributes().contains(key) ? said.attributes().at(key) : "");
    columns[0].AddText(graph.Name(entity));
    columns[1].AddText(said.label());
    columns[2].AddText(said.type());
    columns[3].AddText(JoinAliases(said.aliases()));
  }
  for (auto& [key, column] : attributes) columns.push_back(std::move(column));
  return columns;
}

}  // namespace

absl::StatusOr<Table> Export(const snapshot::Snapshot& graph, v1::ExportContent content) {
  if (!v1::ExportContent_IsValid(content)) return InvalidArgument("content ", content, " is not known");
  const bool nodes = content == v1::EXPORT_CONTENT_NEO4J_NODES;
  ASSIGN_OR_RETURN(std::vector<Column> columns, nodes || content == v1::EXPORT_CONTENT_ENTITIES
                                                    ? Entities(graph)
                                                    : Facts(graph, content == v1::EXPORT_CONTENT_SOURCES));
  if (nodes || content == v1::EXPORT_CONTENT_NEO4J_RELATIONSHIPS) columns = AsNeo4j(columns, nodes);
  return Table::Make(graph.graph(), std::move(columns));
}

}  // namespace tundish::graph
