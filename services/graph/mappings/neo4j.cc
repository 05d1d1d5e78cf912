#include "services/graph/mappings/neo4j.h"

#include <absl/strings/str_replace.h>

#include "common/base/status.h"
#include "services/graph/alias_cell.h"
#include "services/graph/draft.h"

namespace tundish::graph {
namespace {

// property:KIND(space){options}
struct Field {
  explicit Field(std::string_view header) {
    header = header.substr(0, header.find('{'));
    const size_t colon = header.rfind(':', header.rfind('('));
    property = header.substr(0, colon);
    if (colon == std::string_view::npos) return;
    header.remove_prefix(colon + 1);
    const size_t bracket = header.find('(');
    kind = absl::AsciiStrToUpper(header.substr(0, bracket));
    if (bracket != std::string_view::npos)
      prefix = absl::StrCat(header.substr(bracket + 1, header.find(')') - bracket - 1), " ");
  }

  std::string property, kind, prefix;
};

std::vector<int> OfKind(const std::vector<Field>& fields, std::string_view kind) {
  std::vector<int> columns;
  for (int c = 0; c < fields.size(); ++c) {
    if (fields[c].kind == kind) columns.push_back(c);
  }
  return columns;
}

}  // namespace

bool IsNeo4jHeader(const Header& header) {
  const std::vector<Field> fields(header.names.begin(), header.names.end());
  return !OfKind(fields, "ID").empty() || !OfKind(fields, "START_ID").empty();
}

absl::StatusOr<Layout> Neo4jLayout(Header header) {
  const std::vector<Field> fields(header.names.begin(), header.names.end());
  Header properties;
  for (const Field& field : fields) {
    const bool is_kept = field.kind != "IGNORE" && !field.kind.ends_with("ID") && field.property != "-";
    properties.names.push_back(is_kept ? field.property : "");
  }
  Layout layout{.kind = v1::LAYOUT_NEO4J, .header = std::move(header)};
  const auto only = [&](std::string_view kind) -> absl::StatusOr<int> {
    const std::vector<int> columns = OfKind(fields, kind);
    if (columns.size() != 1)
      return InvalidArgument("this Neo4j file needs one column :", kind, ", and has ", columns.size());
    if (!fields[columns[0]].prefix.empty())
      layout.cells.push_back({.column = columns[0], .prefix = fields[columns[0]].prefix});
    return columns[0];
  };
  if (!OfKind(fields, "START_ID").empty()) {
    FactColumns& fact = layout.facts.emplace_back(FactColumns{.weight = properties.Find({"weight"})});
    ASSIGN_OR_RETURN(fact.head, only("START_ID"));
    ASSIGN_OR_RETURN(fact.relation, only("TYPE"));
    ASSIGN_OR_RETURN(fact.tail, only("END_ID"));
    layout.role = properties.Find({"tundish_role"});
    layout.in_words = "Neo4j relationships, of whose properties only the weight is kept";
    return layout;
  }
  EntityColumns& node =
      layout.entities.emplace_back(EntityColumns{.label = properties.Find({"name", "label", "title"}),
                                                 .aliases = properties.Find({"aliases"}),
                                                 .first_type_only = true});
  ASSIGN_OR_RETURN(node.name, only("ID"));
  const std::vector<int> labels = OfKind(fields, "LABEL");
  node.type = labels.empty() ? properties.Find({"type"}) : labels[0];
  for (int c = 0; c < fields.size(); ++c) {
    const std::string& name = properties.names[c];
    if (name.empty() || c == node.label || c == node.type || c == node.aliases) continue;
    node.attributes.emplace_back(c, IsReservedAttribute(name) ? "node " + name : name);
  }
  layout.in_words = "Neo4j nodes, each with its first label as its type";
  return layout;
}

std::vector<Column> AsNeo4j(const std::vector<Column>& exported, bool nodes) {
  using Headers = absl::flat_hash_map<std::string_view, std::string_view>;
  const Headers headers = nodes ? Headers{{"name", "tundish_id:ID"},
                                          {"label", "name"},
                                          {"type", ":LABEL"},
                                          {"aliases", "aliases:string[]"}}
                                : Headers{{"head", ":START_ID"},
                                          {"relation", ":TYPE"},
                                          {"tail", ":END_ID"},
                                          {"weight", "weight:float"},
                                          {"role", "tundish_role"}};
  std::vector<Column> columns;
  for (const Column& column : exported) {
    const auto known = headers.find(column.name());
    Column& renamed =
        columns.emplace_back(known != headers.end() ? std::string(known->second)
                                                    : absl::StrReplaceAll(column.name(), {{":", "_"}}));
    for (int row = 0; row < column.size(); ++row) {
      if (const auto number = column.TypedNumber(row)) {
        renamed.AddNumber(*number);
      } else if (nodes && column.name() == "aliases") {
        renamed.AddText(JoinAliases(SplitAliases(column.Text(row)), ";"));
      } else {
        // Neo4j's browser shows `name`, so every node has one.
        renamed.AddText(nodes && column.name() == "label" && column.Text(row).empty() ? exported[0].Text(row)
                                                                                      : column.Text(row));
      }
    }
  }
  return columns;
}

}  // namespace tundish::graph
