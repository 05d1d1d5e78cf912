#include "services/graph/mappings/sheet_layout.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "services/graph/draft.h"

namespace tundish::graph {
namespace {

constexpr size_t kMaxSeparators = 64;

absl::Status BadLink() {
  return InvalidArgument("a link needs two different columns and a relation between them");
}

absl::StatusOr<std::optional<int>> IfNamed(const Header& header, const std::string& name) {
  if (name.empty()) return std::nullopt;
  ASSIGN_OR_RETURN(const int column, header.Require(name));
  return column;
}

absl::Status AddLink(const v1::Link& link, Layout& layout, std::vector<std::string>& in_words) {
  const Header& header = layout.header;
  FactColumns fact{.relation_name = std::string(Trimmed(link.relation()))};
  ASSIGN_OR_RETURN(fact.head, header.Require(link.head_column()));
  ASSIGN_OR_RETURN(fact.tail, header.Require(link.tail_column()));
  ASSIGN_OR_RETURN(fact.relation, IfNamed(header, link.relation_column()));
  ASSIGN_OR_RETURN(fact.weight, IfNamed(header, link.weight_column()));
  if (fact.head == fact.tail) return BadLink();
  std::string words =
      absl::StrCat(header.names[fact.head], " → ",
                   fact.relation ? absl::StrCat("(", header.names[*fact.relation], ")") : fact.relation_name,
                   " → ", header.names[fact.tail]);
  if (std::ranges::count(in_words, words) > 0) return absl::OkStatus();
  in_words.push_back(std::move(words));
  layout.facts.push_back(std::move(fact));
  return absl::OkStatus();
}

absl::Status AddRule(const v1::ColumnRule& rule, Layout& layout) {
  const Header& header = layout.header;
  CellRule cells{.split = rule.split() || !rule.separators().empty(),
                 .separators = rule.separators(),
                 .ditto = rule.ditto(),
                 .prefix = rule.prefix()};
  ASSIGN_OR_RETURN(cells.column, header.Require(rule.column()));
  ASSIGN_OR_RETURN(cells.within, IfNamed(header, rule.within_column()));
  EntityColumns entity{.name = cells.column, .default_type = std::string(Trimmed(rule.type()))};
  ASSIGN_OR_RETURN(entity.label, IfNamed(header, rule.label_column()));
  ASSIGN_OR_RETURN(entity.type, IfNamed(header, rule.type_column()));
  ASSIGN_OR_RETURN(entity.aliases, IfNamed(header, rule.aliases_column()));
  for (const std::string& name : rule.attribute_columns()) {
    ASSIGN_OR_RETURN(const int column, header.Require(name));
    entity.attributes.emplace_back(column,
                                   IsReservedAttribute(name)
                                       ? absl::StrCat(header.names[cells.column], " ", header.names[column])
                                       : header.names[column]);
  }
  layout.cells.push_back(std::move(cells));
  if (entity.label || entity.type || entity.aliases || !entity.attributes.empty() ||
      !entity.default_type.empty())
    layout.entities.push_back(std::move(entity));
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateSheet(const google::protobuf::RepeatedPtrField<v1::Link>& links,
                           const google::protobuf::RepeatedPtrField<v1::ColumnRule>& rules) {
  if (links.empty() && rules.empty())
    return InvalidArgument("a sheet needs at least one --link HEAD_COLUMN,RELATION,TAIL_COLUMN");
  if (std::max(links.size(), rules.size()) > kMaxColumns)
    return InvalidArgument("a sheet can have at most 2,000 links and 2,000 rules");
  for (const v1::Link& link : links) {
    if (Trimmed(link.relation()).empty() == link.relation_column().empty() ||
        link.head_column() == link.tail_column() || link.head_column().empty() || link.tail_column().empty())
      return BadLink();
  }
  absl::flat_hash_set<std::string> ruled;
  for (const v1::ColumnRule& rule : rules) {
    if (Trimmed(rule.column()).empty()) return InvalidArgument("a rule needs a column");
    if (!ruled.insert(Squeezed(rule.column())).second)
      return InvalidArgument("column ", Quoted(rule.column()), " has two rules; join them");
    if (rule.separators().size() > kMaxSeparators)
      return InvalidArgument("a column can have at most 64 bytes of separators");
    if (!Trimmed(rule.type()).empty()) RETURN_IF_ERROR(CheckName(rule.type()));
  }
  return absl::OkStatus();
}

absl::StatusOr<Layout> SheetLayout(const Table& table, const v1::ImportTableRequest& request,
                                   std::optional<Header> header) {
  RETURN_IF_ERROR(ValidateSheet(request.links(), request.rules()));
  if (!header) {
    header = FindHeader(table, [&](const Header& row) {
      if (request.links().empty()) return row.Find({request.rules(0).column()}).has_value();
      return row.Find({request.links(0).head_column()}) && row.Find({request.links(0).tail_column()});
    });
  }
  Layout layout{.kind = v1::LAYOUT_LINKS, .header = header ? *header : ReadHeader(table)};
  std::vector<std::string> in_words;
  for (const v1::Link& link : request.links()) RETURN_IF_ERROR(AddLink(link, layout, in_words));
  for (const v1::ColumnRule& rule : request.rules()) RETURN_IF_ERROR(AddRule(rule, layout));
  if (layout.facts.empty() && layout.entities.empty())
    return InvalidArgument("the sheet would bring nothing: give a --link HEAD_COLUMN,RELATION,TAIL_COLUMN");
  layout.in_words =
      absl::StrCat("a sheet", in_words.empty() ? " of entities" : ": ", absl::StrJoin(in_words, "; "));
  return layout;
}

}  // namespace tundish::graph
