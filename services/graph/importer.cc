#include "services/graph/importer.h"

#include <cmath>
#include <future>
#include <map>

#include "common/base/enum_words.h"
#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/numbers.h"
#include "services/graph/earlier_imports.h"
#include "services/graph/layout.h"
#include "services/graph/row_descriptions.h"

namespace tundish::graph {
namespace {

constexpr int kSampleFacts = 10;
constexpr int kRowsAhead = 8;

absl::Status TooManyTriples() { return InvalidArgument("an import can bring at most 20 million triples"); }

class Importer {
 public:
  Importer(const Table& table, const Layout& layout, absl::flat_hash_set<int> same_file, Draft& draft,
           v1::ImportTableResponse& report)
      : table_(table),
        layout_(layout),
        draft_(draft),
        report_(report),
        same_file_(std::move(same_file)),
        cells_(table, layout.cells, layout.kind == v1::LAYOUT_LINKS),
        descriptions_(layout, !same_file_.empty(), draft) {}

  absl::Status Run(const v1::ImportTableRequest& request) {
    const int first = layout_.header.first_data_row;
    if (int64_t{table_.rows() - first} * layout_.facts.size() > kMaxTriples) return TooManyTriples();
    if (std::ranges::none_of(layout_.cells, &CellRule::split))
      draft_.ReserveSources((table_.rows() - first) * layout_.facts.size());
    for (const FactColumns& columns : layout_.facts) {
      if (!columns.weight) continue;
      ASSIGN_OR_RETURN(weights_[*columns.weight], ParseNumbers(table_, *columns.weight, first));
    }
    for (int row = first; row < table_.rows(); ++row) {
      if (table_.Cell(row, 0).empty() && table_.FilledCells(row) == 0) continue;
      report_.set_rows_read(report_.rows_read() + 1);
      if (!IsDataRow(row)) continue;
      if (const absl::Status status = AddRow(row); !status.ok())
        return WithContext(status, table_.Where(row));
    }
    if (!used_any_) {
      if (report_.skipped_rows().empty())
        return InvalidArgument(table_.source(), " has no rows below its header");
      const common::v1::RowProblem& problem = report_.skipped_rows(0);
      return InvalidArgument(table_.source(), " has no row that can be used; row ", problem.source_row(),
                             ": ", problem.reason());
    }
    RETURN_IF_ERROR(SettleRoles(request));
    report_.set_new_sources(draft_.change().added().heads_size());
    ASSIGN_OR_RETURN(const int described, descriptions_.Finish());
    report_.set_described_entities(described);
    NoteColumns();
    return absl::OkStatus();
  }

 private:
  absl::Status AddRow(int row) {
    cells_.MoveTo(row);
    ASSIGN_OR_RETURN(bool used, layout_.entities.empty() ? false : descriptions_.Add(cells_));
    lacking_.clear();
    for (const FactColumns& columns : layout_.facts) {
      ASSIGN_OR_RETURN(const bool added, AddFacts(row, columns));
      used = used || added;
    }
    used_any_ = used_any_ || used;
    if (!used && layout_.facts.empty()) Skip(row, "it has no name");
    for (const int column : lacking_) {
      // A mapped sheet has columns that are filled only now and then, so its gaps are counted and not listed.
      if (used && !layout_.cells.empty() && layout_.kind == v1::LAYOUT_LINKS) {
        ++gaps_[column];
      } else {
        Skip(row, absl::StrCat("it has no ", Quoted(layout_.header.names[column])));
      }
    }
    return absl::OkStatus();
  }

  void NoteColumns() {
    for (const auto& [column, rows] : gaps_) {
      report_.add_notes(absl::StrCat(Quoted(layout_.header.names[column]), " is empty in ",
                                     Counted(rows, "row"), ", which gave only the other facts."));
    }
    for (const auto& [column, row] : lists_) {
      report_.add_notes(
          absl::StrCat("Row ", table_.source_row(row), " seems to list several things under ",
                       Quoted(layout_.header.names[column]),
                       ", and they became one entity. To part them, import with --split for that column."));
    }
  }

  void Skip(int row, std::string_view reason) {
    if (std::exchange(last_skipped_, row) == row) return;
    report_.set_skipped_row_count(report_.skipped_row_count() + 1);
    if (report_.skipped_rows_size() == kMaxAnswers) return;
    common::v1::RowProblem& problem = *report_.add_skipped_rows();
    problem.set_source_row(table_.source_row(row));
    problem.set_reason(reason);
  }

  bool IsDataRow(int row) {
    const std::vector<std::string>& names = layout_.header.names;
    bool repeats_header = layout_.header.row.has_value();
    for (int c = 0; c < table_.width() && repeats_header; ++c)
      repeats_header = table_.Cell(row, c) == names[c];
    if (repeats_header) Skip(row, "it repeats the header");
    bool slipped = false;
    for (int c = table_.width() - 1; c > 0 && names[c].empty(); --c)
      slipped = slipped || !table_.Cell(row, c).empty();
    if (slipped)
      Skip(row, "it has more cells than there are columns; a name that holds the separator needs quotes");
    return !repeats_header && !slipped;
  }

  std::optional<float> WeightOf(int row, std::optional<int> column) {
    if (!column) return NAN;
    const NumberColumn& weights = weights_.at(*column);
    const double weight = weights.values[row];
    if (std::isnan(weight) ? !std::ranges::binary_search(weights.unreadable_rows, row)
                           : CheckWeight(weight).ok())
      return weight;
    Skip(row, absl::StrCat("its weight ", Quoted(table_.Cell(row, *column)), " is not a number from 0 up"));
    return std::nullopt;
  }

  RowCells::Names NamesIn(int row, int column) {
    RowCells::Names names = cells_.NamesIn(column);
    if (names.empty() && std::ranges::count(lacking_, column) == 0) lacking_.push_back(column);
    if (layout_.kind == v1::LAYOUT_LINKS && names.size() == 1 &&
        names[0].find_first_of(";\n") != std::string_view::npos && !lists_.contains(column) &&
        SplitList(names[0], "").size() > 1)
      lists_[column] = row;
    return names;
  }

  // False if the row lacks a part of the fact.
  absl::StatusOr<bool> AddFacts(int row, const FactColumns& columns) {
    if (row + 2 * kRowsAhead < table_.rows()) {
      for (const int c : {columns.head, columns.tail})
        draft_.Expect(table_.column(c).Text(row + kRowsAhead), table_.column(c).Text(row + 2 * kRowsAhead));
    }
    const std::optional<float> weight = WeightOf(row, columns.weight);
    if (!weight) return false;
    const RowCells::Names heads = NamesIn(row, columns.head);
    const RowCells::Names relations =
        columns.relation ? NamesIn(row, *columns.relation) : RowCells::Names{columns.relation_name};
    const RowCells::Names tails = NamesIn(row, columns.tail);
    const size_t count = heads.size() * relations.size() * tails.size();
    if (draft_.change().added().heads_size() + count > kMaxTriples) return TooManyTriples();
    for (const std::string_view head : heads) {
      for (const std::string_view relation : relations) {
        for (const std::string_view tail : tails)
          RETURN_IF_ERROR(AddFact(row, {head, relation, tail}, *weight));
      }
    }
    return count > 0;
  }

  absl::Status AddFact(int row, const std::array<std::string_view, 3>& names, float weight) {
    ASSIGN_OR_RETURN(const EntityId head, draft_.Entity(names[0]));
    ASSIGN_OR_RETURN(const RelationId relation, draft_.Relation(names[1]));
    ASSIGN_OR_RETURN(const EntityId tail, draft_.Entity(names[2]));
    if (relation >= uses_.size()) uses_.resize(relation + 1);
    ++uses_[relation];
    if (layout_.role) RETURN_IF_ERROR(NoteRole(relation, table_.Cell(row, *layout_.role)));
    if (!HasSource(head, relation, tail, row))
      draft_.AddSource(head, relation, tail, table_.source_row(row), weight);
    if (report_.sample_size() == kSampleFacts) return absl::OkStatus();
    v1::Triple& sample = *report_.add_sample();
    sample.set_head(names[0]);
    sample.set_relation(draft_.RelationName(relation));
    sample.set_tail(names[2]);
    if (!std::isnan(weight)) sample.set_weight(weight);
    return absl::OkStatus();
  }

  // True if this very row gave this fact before.
  bool HasSource(EntityId head, RelationId relation, EntityId tail, int row) const {
    const snapshot::Snapshot& graph = draft_.base();
    if (same_file_.empty() || std::max(head, tail) >= graph.entity_ids()) return false;
    // A merge hides a fact between its two entities.
    if (head != tail && graph.Survivor(head) == graph.Survivor(tail)) return true;
    const snapshot::Edge* fact = graph.FindFact(graph.Survivor(head), relation, graph.Survivor(tail));
    return fact != nullptr && std::ranges::any_of(fact->sources(), [&](const snapshot::Source& source) {
             return source.row == table_.source_row(row) && same_file_.contains(source.revision);
           });
  }

  absl::Status NoteRole(RelationId relation, std::string_view cell) {
    if (cell.empty()) return absl::OkStatus();
    const auto [noted, is_new] = role_words_.try_emplace(relation, cell);
    if (!is_new && noted->second == cell) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto role, ParseEnumWord<v1::RelationRole>("role", cell));
    if (roles_.try_emplace(relation, role).first->second == role) return absl::OkStatus();
    return InvalidArgument("an earlier row gives ", Quoted(draft_.RelationName(relation)), " another role");
  }

  absl::Status SettleRoles(const v1::ImportTableRequest& request) {
    std::vector<std::string> names;
    std::vector<RelationId> ids;
    for (RelationId relation = 0; relation < uses_.size(); ++relation) {
      if (uses_[relation] == 0) continue;
      ids.push_back(relation);
      v1::Relation& used = *report_.add_relations();
      used.set_name(names.emplace_back(draft_.RelationName(relation)));
      used.set_fact_count(uses_[relation]);
    }
    for (const auto& [name, role] : request.roles()) {
      auto found = std::ranges::find(names, name);
      if (found == names.end()) found = std::ranges::find(names, Folded(name), Folded);
      if (found != names.end()) {
        roles_[ids[found - names.begin()]] = role;
      } else if (!layout_.facts.empty() && request.mapping().empty()) {
        return InvalidArgument(table_.source(), " has no relation ", Quoted(name),
                               " to give a role to; there are: ", ListChoices(names));
      }
    }
    const std::vector<snapshot::Relation>& known = draft_.base().relations();
    for (const auto& [relation, role] : roles_) {
      if (same_file_.empty() || relation >= known.size() || known[relation].role != role)
        RETURN_IF_ERROR(draft_.SetRole(relation, role));
    }
    return absl::OkStatus();
  }

  const Table& table_;
  const Layout& layout_;
  Draft& draft_;
  v1::ImportTableResponse& report_;
  // The imports of this very file that still stand.
  const absl::flat_hash_set<int> same_file_;
  RowCells cells_;
  RowDescriptions descriptions_;
  // The columns that this row lacks.
  std::vector<int> lacking_;
  // By column: its numbers, the rows that lack it, and the first row where it seems to be a list.
  std::map<int, NumberColumn> weights_;
  std::map<int, int> gaps_, lists_;
  // By relation.
  std::vector<int> uses_;
  absl::flat_hash_map<RelationId, std::string_view> role_words_;
  std::map<RelationId, v1::RelationRole> roles_;
  bool used_any_ = false;
  int last_skipped_ = -1;
};

}  // namespace

absl::Status DraftImport(const Table& table, const v1::ImportTableRequest& request, Draft& draft,
                         v1::ImportTableResponse& report) {
  ASSIGN_OR_RETURN(const Layout layout, SettleLayout(table, request, draft.base()));
  report.set_layout(layout.kind);
  report.set_read_as(layout.in_words);

  v1::Revision& revision = *draft.change().mutable_revision();
  revision.set_file(table.source());
  revision.set_reversible(true);
  // Only a file with a namesake needs its checksum before its rows are read.
  const std::shared_future<std::string> sha256 =
      std::async(std::launch::async, [&] { return table.Sha256Hex(); });
  ASSIGN_OR_RETURN(EarlierImports earlier, SettleEarlierImports(request, sha256, draft, report));
  RETURN_IF_ERROR(Importer(table, layout, std::move(earlier.same_file), draft, report).Run(request));
  if (earlier.presumes_new_version) RETURN_IF_ERROR(CheckIsNewVersion(draft));
  revision.set_file_sha256(sha256.get());
  revision.set_summary(
      absl::StrCat("imported ", Counted(report.rows_read(), "row"), " of ", table.source(),
                   revision.undoes() == 0 ? "" : absl::StrCat(" in place of revision ", revision.undoes())));
  return absl::OkStatus();
}

}  // namespace tundish::graph
