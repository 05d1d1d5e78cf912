#include "common/links/triple_file.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/triple_columns.h"

namespace tundish::links {
namespace {

// A file of two columns asks for the third, which is given the place after them.
std::optional<TripleColumns> NamedColumns(const Header& header) {
  if (header.names.size() != 2) return NamedTripleColumns(header);
  for (const char* asked : {"head", "relation", "tail"}) {
    if (const auto columns = NamedTripleColumns({.names = {header.names[0], header.names[1], asked}}))
      return columns;
  }
  return std::nullopt;
}

absl::StatusOr<TripleColumns> BareColumns(const Table& table) {
  int first = 0;
  int end = table.width();
  while (end > 3 && table.column(end - 1).bytes() == 0) --end;
  while (end - first > 3 && table.column(first).bytes() == 0) ++first;
  if (end - first <= 4) return TripleColumns{first, first + 1, first + 2};
  return InvalidArgument(table.source(), " has ", end - first,
                         " columns; add a header that calls three of them head, relation and tail");
}

// The failure says why the row cannot be used.
absl::StatusOr<Triple> Number(const TripleRow& row, LinkData& data) {
  if (row.head.empty() || row.relation.empty() || row.tail.empty())
    return InvalidArgument("it lacks a head, a relation or a tail");
  if (std::max(row.head.size(), row.tail.size()) > kMaxNameBytes)
    return InvalidArgument("a name can have at most 1,024 bytes");
  std::string buffer;
  const std::optional<int32_t> relation = data.relations.Find(CanonicalName(row.relation, buffer));
  if (!relation) return InvalidArgument("no training fact has the relation ", Quoted(row.relation));
  const auto entity = [&](std::string_view cell) {
    const std::string_view name = CanonicalName(cell, buffer);
    return data.AddEntity(name, name);
  };
  return Triple{entity(row.head), *relation, entity(row.tail)};
}

}  // namespace

absl::StatusOr<std::vector<TripleRow>> ReadTripleRows(const Table& table) {
  const std::optional<Header> header =
      FindHeader(table, [](const Header& row) { return NamedColumns(row).has_value(); });
  ASSIGN_OR_RETURN(const TripleColumns columns, header ? *NamedColumns(*header) : BareColumns(table));
  const int first = header ? header->first_data_row : 0;
  if (table.rows() <= first)
    return InvalidArgument(table.source(), " has no rows of head, relation and tail");
  if (table.rows() - first > kMaxTripleFileRows) {
    return InvalidArgument(table.source(), " has ", table.rows() - first, " rows, and the limit is ",
                           kMaxTripleFileRows);
  }
  std::vector<TripleRow> rows;
  for (int row = first; row < table.rows(); ++row) {
    // A file may have no column for a part that is empty in every row.
    const auto cell = [&](int column) {
      return column < table.width() ? table.Cell(row, column) : std::string_view();
    };
    rows.push_back({cell(columns.head), cell(columns.relation), cell(columns.tail), table.source_row(row)});
  }
  return rows;
}

absl::StatusOr<NumberedTriples> NumberTriples(const Table& table, LinkData& data) {
  ASSIGN_OR_RETURN(const std::vector<TripleRow> rows, ReadTripleRows(table));
  NumberedTriples numbered;
  absl::flat_hash_map<Triple, int> first_rows;
  size_t unusable = 0;
  std::string first_problem;
  for (const TripleRow& row : rows) {
    const absl::StatusOr<Triple> triple = Number(row, data);
    if (triple.ok() && first_rows.emplace(*triple, row.source_row).second) {
      numbered.triples.push_back(*triple);
      numbered.source_rows.push_back(row.source_row);
      continue;
    }
    common::v1::RowProblem& problem = numbered.skipped.emplace_back();
    problem.set_source_row(row.source_row);
    problem.set_reason(triple.ok() ? absl::StrCat("it repeats row ", first_rows[*triple])
                                   : triple.status().message());
    if (!triple.ok() && unusable++ == 0)
      first_problem = absl::StrCat("row ", row.source_row, ": ", problem.reason());
  }
  if (2 * unusable <= rows.size()) return numbered;
  return InvalidArgument(table.source(),
                         " does not hold this graph's triples as head, relation, tail: ", unusable, " of ",
                         Counted(rows.size(), "row"), " cannot be used, such as ", first_problem,
                         ". The relations are: ", ListChoices(data.relations.all()));
}

}  // namespace tundish::links
