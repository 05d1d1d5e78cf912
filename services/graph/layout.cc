#include "services/graph/layout.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/triple_columns.h"
#include "services/graph/bare_triples.h"
#include "services/graph/default_roles.h"
#include "services/graph/mappings/neo4j.h"
#include "services/graph/mappings/sheet_layout.h"

namespace tundish::graph {
namespace {

Layout Triples(Header header, TripleColumns columns) {
  Layout layout{.kind = v1::LAYOUT_TRIPLES,
                .header = std::move(header),
                .facts = {{columns.head, columns.tail, columns.relation}}};
  const std::optional<int> weight = layout.facts[0].weight =
      layout.header.Find({"weight", "confidence", "strength", "probability", "Gewicht", "权重", "вес"});
  layout.role = layout.header.Find({"role"});
  const auto describe = [&](std::string_view part, int column) {
    return absl::StrCat(part, " in column ", column + 1);
  };
  layout.in_words =
      absl::StrCat("triples: ", describe("head", columns.head), ", ", describe("relation", columns.relation),
                   ", ", describe("tail", columns.tail));
  if (weight) absl::StrAppend(&layout.in_words, ", ", describe("weight", *weight));
  if (layout.role) absl::StrAppend(&layout.in_words, ", ", describe("role", *layout.role));
  return layout;
}

std::optional<int> NameColumn(const Header& header) {
  return header.Find({"name", "entity", "id", "名称", "实体"});
}

Layout Entities(const Table& table, Header header, const snapshot::Snapshot& graph) {
  EntityColumns columns{.name = NameColumn(header).value_or(0),
                        .label = header.Find({"label"}),
                        .type = header.Find({"type", "Typ", "类型"}),
                        .aliases = header.Find({"aliases", "alias", "synonyms", "别名"})};
  // With both an id and a name, the facts that are already there show which one they go by.
  const auto known_in = [&](int column) {
    int known = 0;
    for (int row = header.first_data_row; row < table.rows(); ++row)
      known += graph.FindEntity(table.Cell(row, column)) ? 1 : 0;
    return known;
  };
  if (const auto id = header.Find({"id"});
      id && *id != columns.name && !columns.label && known_in(*id) > known_in(columns.name)) {
    columns.label = std::exchange(columns.name, *id);
  }
  for (int c = 0; c < header.names.size(); ++c) {
    if (c == columns.name || c == columns.label || c == columns.type || c == columns.aliases) continue;
    if (!header.names[c].empty() && header.names[c] != "-")
      columns.attributes.emplace_back(c, header.names[c]);
  }
  std::string in_words = absl::StrCat("entities, named by column ", columns.name + 1);
  return {.kind = v1::LAYOUT_ENTITIES,
          .header = std::move(header),
          .entities = {std::move(columns)},
          .in_words = std::move(in_words)};
}

bool NamesCausesOrRemedies(std::string_view column) {
  return DefaultRole(column) != v1::RELATION_ROLE_DESCRIPTION;
}

bool IsEntityHeader(const Header& header) {
  if (!NameColumn(header)) return false;
  if (header.Find({"label", "aliases", "alias", "synonyms", "别名"})) return true;
  return header.Find({"name", "entity", "名称", "实体"}) && header.Find({"type", "Typ", "类型"}) &&
         std::ranges::none_of(header.names, NamesCausesOrRemedies);
}

bool IsSheet(const v1::ImportTableRequest& request) {
  return !request.links().empty() || !request.rules().empty();
}

absl::StatusOr<Layout> WithGivenColumns(const Table& table, const v1::ImportTableRequest& request,
                                        const snapshot::Snapshot& graph) {
  if (request.columns_size() > table.width()) {
    return InvalidArgument("--columns names ", request.columns_size(), " columns, but there are ",
                           table.width());
  }
  Header header{.names = {request.columns().begin(), request.columns().end()}};
  header.names.resize(table.width(), "-");
  // A header that says the same as --columns is not a fact.
  if (const auto own = FindHeader(table, [&](const Header& row) {
        return std::ranges::all_of(request.columns(),
                                   [&](const std::string& name) { return name == "-" || row.Find({name}); });
      })) {
    header.first_data_row = own->first_data_row;
  }
  if (IsSheet(request)) return SheetLayout(table, request, header);
  if (IsNeo4jHeader(header)) return Neo4jLayout(header);
  if (const auto columns = NamedTripleColumns(header)) return Triples(header, *columns);
  if (NameColumn(header)) return Entities(table, header, graph);
  return InvalidArgument(
      "--columns must name head, relation and tail, or an entity's name, or the columns of a --link");
}

// The links that a sheet's header suggests, or an example.
std::string SuggestedLinks(const Header& header) {
  std::optional<int> subject = header.Find(
      {"defect", "problem", "fault", "failure", "failure mode", "Fehler", "дефект", "缺陷", "symptom"});
  std::string flags;
  for (const std::string& name : header.names) {
    if (subject && name != header.names[*subject] &&
        Header{.names = {name}}.Find({"sign", "signs", "symptom", "symptoms"}))
      absl::StrAppend(&flags, " --link ", Quoted(absl::StrCat(header.names[*subject], ",has sign,", name)));
    if (!subject || !NamesCausesOrRemedies(name)) continue;
    const std::string& defect = header.names[*subject];
    const v1::RelationRole role = DefaultRole(name);
    // As a column, "cause" holds causes; as a relation it is a verb.
    const bool is_cause = role == v1::RELATION_ROLE_EFFECT_TO_CAUSE || Folded(name).starts_with("cause");
    absl::StrAppend(
        &flags, " --link ",
        Quoted(is_cause
                   ? absl::StrCat(name, ",causes,", defect)
                   : absl::StrCat(defect, role == v1::RELATION_ROLE_CAUSE_TO_EFFECT ? ",causes," : ",remedy,",
                                  name)));
  }
  return flags.empty() ? " --link HEAD_COLUMN,RELATION,TAIL_COLUMN" : Abbreviated(flags, 400);
}

absl::StatusOr<Layout> Settle(const Table& table, const v1::ImportTableRequest& request,
                              const snapshot::Snapshot& graph) {
  const v1::Layout asked = request.layout();
  if (!v1::Layout_IsValid(asked)) return InvalidArgument("layout ", asked, " is not known");
  if (IsSheet(request) && asked != v1::LAYOUT_UNSPECIFIED && asked != v1::LAYOUT_LINKS) {
    return InvalidArgument("--link reads a sheet, so it goes with no other layout");
  }
  if (!request.columns().empty()) return WithGivenColumns(table, request, graph);
  if (IsSheet(request) || asked == v1::LAYOUT_LINKS) return SheetLayout(table, request, std::nullopt);
  if (asked == v1::LAYOUT_UNSPECIFIED || asked == v1::LAYOUT_NEO4J) {
    if (const auto header = FindHeader(table, IsNeo4jHeader)) return Neo4jLayout(*header);
    if (asked == v1::LAYOUT_NEO4J)
      return InvalidArgument(
          "no column is :ID or :START_ID; if the header is in a file of its own, give it with --columns");
  }

  const std::optional<Header> of_entities = FindHeader(table, IsEntityHeader);
  if (asked == v1::LAYOUT_ENTITIES)
    return Entities(table, of_entities ? *of_entities : ReadHeader(table), graph);
  if (const auto header = FindTripleHeader(table)) return Triples(*header, *NamedTripleColumns(*header));
  if (of_entities && asked != v1::LAYOUT_TRIPLES) return Entities(table, *of_entities, graph);
  if (const auto header = FindBareTriples(table, graph))
    return Triples(*header, *NamedTripleColumns(*header));

  const Header header = ReadHeader(table);
  if (asked == v1::LAYOUT_TRIPLES) {
    if (table.width() < 3)
      return InvalidArgument("triples need three columns, and there are ", table.width());
    return Triples(header, {});
  }
  return InvalidArgument("cannot tell what the columns mean (", ListChoices(header.names),
                         "). If it is a sheet, say how they are linked:", SuggestedLinks(header),
                         ". If the rows are triples, give --columns head,relation,tail when the first row is "
                         "a fact, or --layout triples when it is a header. For entities without a header, "
                         "give --columns name,label");
}

}  // namespace

absl::StatusOr<Layout> SettleLayout(const Table& table, const v1::ImportTableRequest& request,
                                    const snapshot::Snapshot& graph) {
  if (table.rows() == 0) return InvalidArgument(table.source(), " has no rows");
  absl::StatusOr<Layout> layout = Settle(table, request, graph);
  if (!layout.ok()) return WithContext(layout.status(), table.source());
  if (layout->header.row)
    absl::StrAppend(&layout->in_words, " (header in row ", table.source_row(*layout->header.row), ")");
  return layout;
}

}  // namespace tundish::graph
