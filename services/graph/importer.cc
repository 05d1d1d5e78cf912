#include "services/graph/importer.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/match.h>
#include <google/protobuf/util/message_differencer.h>

#include <cmath>
#include <future>
#include <map>

#include "common/base/enum_words.h"
#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/builder.h"
#include "common/table/numbers.h"
#include "services/graph/alias_cell.h"
#include "services/graph/edits.h"
#include "services/graph/layout.h"

namespace tundish::graph {
namespace {

constexpr int kSampleFacts = 10;
constexpr int kRowsAhead = 8;

// What people put in a sheet's cell when they have nothing to say.
bool IsPlaceholder(std::string_view cell) {
  constexpr std::array kMarks = {"", "-", "--", "–", "—", "?", "n/a", "#n/a"};
  return std::ranges::any_of(kMarks, [&](const char* mark) { return absl::EqualsIgnoreCase(cell, mark); });
}

class Importer {
 public:
  Importer(const Table& table, const Layout& layout, std::shared_future<std::string> sha256, Draft& draft,
           v1::ImportTableResponse& report)
      : table_(table), layout_(layout), sha256_(std::move(sha256)), draft_(draft), report_(report) {}

  absl::Status Run(const v1::ImportTableRequest& request) {
    FindEarlierImports();
    const int first = layout_.header.first_data_row;
    if (int64_t{table_.rows() - first} * layout_.facts.size() > kMaxTriples)
      return InvalidArgument("an import can bring at most 20 million triples");
    draft_.ReserveSources((table_.rows() - first) * layout_.facts.size());
    if (layout_.weight) {
      ASSIGN_OR_RETURN(weights_, ParseNumbers(table_, *layout_.weight, first));
    }
    for (int row = first; row < table_.rows(); ++row) {
      if (table_.Cell(row, 0).empty() && table_.FilledCells(row) == 0) continue;
      report_.set_rows_read(report_.rows_read() + 1);
      if (!IsDataRow(row)) continue;
      const absl::Status status = layout_.kind == v1::LAYOUT_ENTITIES ? AddEntity(row) : AddFacts(row);
      if (!status.ok()) return WithContext(status, table_.Where(row));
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
    report_.set_described_entities(draft_.change().descriptions_size());
    return absl::OkStatus();
  }

 private:
  void FindEarlierImports() {
    const v1::Revision& own = draft_.change().revision();
    int namesake = 0;
    for (int number = 1; number <= draft_.base().revision(); ++number) {
      const v1::Revision& earlier = draft_.base().RevisionAt(number);
      if (earlier.file() != own.file() || draft_.base().UndoneBy(number) != 0 || number == own.undoes())
        continue;
      if (earlier.file_sha256() == sha256_.get()) same_file_.insert(number);
      namesake = number;
    }
    if (namesake == 0 || !same_file_.empty()) return;
    report_.add_notes(absl::StrCat("Revision ", namesake, " imported another file called ", own.file(),
                                   ", and a fact in both has a source in "
                                   "each. If this is a new version of it, undo revision ",
                                   namesake, ", or import with --replace ", namesake, "."));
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

  std::optional<float> WeightOf(int row) {
    if (!layout_.weight) return NAN;
    const double weight = weights_.values[row];
    if (std::isnan(weight) ? !std::ranges::binary_search(weights_.unreadable_rows, row)
                           : CheckWeight(weight).ok())
      return weight;
    Skip(row, absl::StrCat("its weight ", Quoted(table_.Cell(row, *layout_.weight)),
                           " is not a number from 0 up"));
    return std::nullopt;
  }

  // Head, relation and tail; nothing if one is lacking.
  std::optional<std::array<std::string_view, 3>> NamesIn(int row, const FactColumns& columns) {
    std::array<std::string_view, 3> names = {"", columns.relation_name, ""};
    const std::array<std::optional<int>, 3> places = {columns.head, columns.relation, columns.tail};
    for (size_t part = 0; part < places.size(); ++part) {
      if (!places[part]) continue;
      names[part] = table_.Cell(row, *places[part]);
      if (layout_.kind == v1::LAYOUT_LINKS ? !IsPlaceholder(names[part]) : !names[part].empty()) continue;
      Skip(row, absl::StrCat("it has no ", Quoted(layout_.header.names[*places[part]])));
      return std::nullopt;
    }
    return names;
  }

  absl::Status AddFacts(int row) {
    const std::optional<float> weight = WeightOf(row);
    for (const FactColumns& columns : layout_.facts) {
      if (row + 2 * kRowsAhead < table_.rows()) {
        for (const int c : {columns.head, columns.tail})
          draft_.Expect(table_.column(c).Text(row + kRowsAhead), table_.column(c).Text(row + 2 * kRowsAhead));
      }
      const auto names = weight ? NamesIn(row, columns) : std::nullopt;
      if (!names) continue;
      ASSIGN_OR_RETURN(const EntityId head, draft_.Entity((*names)[0]));
      ASSIGN_OR_RETURN(const RelationId relation, draft_.Relation((*names)[1]));
      ASSIGN_OR_RETURN(const EntityId tail, draft_.Entity((*names)[2]));
      if (relation >= uses_.size()) uses_.resize(relation + 1);
      ++uses_[relation];
      used_any_ = true;
      if (layout_.role) RETURN_IF_ERROR(NoteRole(relation, table_.Cell(row, *layout_.role)));
      if (!HasSource(head, relation, tail, row))
        draft_.AddSource(head, relation, tail, table_.source_row(row), *weight);
      if (report_.sample_size() == kSampleFacts) continue;
      v1::Triple& sample = *report_.add_sample();
      sample.set_head((*names)[0]);
      sample.set_relation(draft_.RelationName(relation));
      sample.set_tail((*names)[2]);
      if (!std::isnan(*weight)) sample.set_weight(*weight);
    }
    return absl::OkStatus();
  }

  // True if this very row gave this fact before.
  bool HasSource(EntityId head, RelationId relation, EntityId tail, int row) const {
    if (same_file_.empty() || head >= draft_.base().entity_ids()) return false;
    const snapshot::Edge* fact = draft_.base().FindFact(head, relation, tail);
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
      } else if (layout_.kind != v1::LAYOUT_ENTITIES) {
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

  absl::Status AddEntity(int row) {
    const EntityColumns& columns = layout_.entity;
    if (table_.Cell(row, columns.name).empty()) {
      Skip(row, "it has no name");
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const EntityId entity, draft_.Entity(table_.Cell(row, columns.name)));
    used_any_ = true;
    // Adding to a description twice changes nothing, so a file that is imported again need not.
    if (Described(entity, row)) return absl::OkStatus();
    return draft_.Describe(entity, SaidIn(row));
  }

  v1::EntityDescription SaidIn(int row) const {
    const EntityColumns& columns = layout_.entity;
    v1::EntityDescription said;
    v1::Entity& entity = *said.mutable_entity();
    if (columns.label) entity.set_label(table_.Cell(row, *columns.label));
    if (columns.type) entity.set_type(table_.Cell(row, *columns.type));
    if (columns.aliases) {
      for (std::string& alias : SplitAliases(table_.Cell(row, *columns.aliases)))
        entity.add_aliases(std::move(alias));
    }
    for (const int c : columns.attributes) {
      if (!table_.Cell(row, c).empty())
        (*entity.mutable_attributes())[layout_.header.names[c]] = table_.Cell(row, c);
    }
    return said;
  }

  bool Described(EntityId entity, int row) const {
    if (same_file_.empty() || entity >= draft_.base().entity_ids()) return false;
    const v1::Entity* current = draft_.base().Description(entity);
    return current != nullptr && google::protobuf::util::MessageDifferencer::Equals(
                                     *current, snapshot::Redescribed(*current, SaidIn(row)));
  }

  const Table& table_;
  const Layout& layout_;
  const std::shared_future<std::string> sha256_;
  Draft& draft_;
  v1::ImportTableResponse& report_;
  // The imports of this very file that still stand.
  absl::flat_hash_set<int> same_file_;
  NumberColumn weights_;
  // By relation.
  std::vector<int> uses_;
  absl::flat_hash_map<RelationId, std::string_view> role_words_;
  std::map<RelationId, v1::RelationRole> roles_;
  bool used_any_ = false;
  int last_skipped_ = -1;
};

// The entities and the facts of `before` that `after` lacks.
std::pair<int, int> CountGone(const snapshot::Snapshot& before, const snapshot::Snapshot& after) {
  std::pair<int, int> gone;
  for (EntityId entity = 0; entity < before.entity_ids(); ++entity) {
    gone.first += before.Exists(entity) && !after.Exists(entity) ? 1 : 0;
    for (const snapshot::Edge& edge : before.Outgoing(entity))
      gone.second += after.FindFact(entity, edge.relation, edge.other) == nullptr ? 1 : 0;
  }
  return gone;
}

// New names that differ from another only in case, accents or punctuation. They may be meant, as CO and Co
// are.
std::vector<std::string> NearTwins(const snapshot::Snapshot& before, const snapshot::Snapshot& after) {
  constexpr int kMaxChecked = 100'000;
  std::vector<std::string> twins;
  if (after.entity_ids() == before.entity_ids() || after.entity_ids() > kMaxChecked) return twins;
  absl::flat_hash_map<std::string, EntityId> by_key;
  for (EntityId entity = 0; entity < after.entity_ids(); ++entity) {
    if (!after.Exists(entity)) continue;
    const auto [first, is_first] = by_key.try_emplace(Folded(after.Name(entity)), entity);
    if (!is_first && entity >= before.entity_ids())
      twins.push_back(absl::StrCat(after.Name(first->second), " / ", after.Name(entity)));
  }
  return twins;
}

}  // namespace

absl::Status DraftImport(const Table& table, const v1::ImportTableRequest& request, Draft& draft,
                         v1::ImportTableResponse& report) {
  ASSIGN_OR_RETURN(const Layout layout, SettleLayout(table, request, draft.base()));
  report.set_layout(layout.kind);
  report.set_read_as(layout.in_words);
  if (request.replaces_revision() != 0) RETURN_IF_ERROR(DraftUndo(request.replaces_revision(), draft));
  v1::Revision& revision = *draft.change().mutable_revision();
  revision.set_file(table.source());
  revision.set_reversible(true);
  // Only a file with a namesake needs its checksum before its rows are read.
  const std::shared_future<std::string> sha256 =
      std::async(std::launch::async, [&] { return table.Sha256Hex(); });
  RETURN_IF_ERROR(Importer(table, layout, sha256, draft, report).Run(request));
  revision.set_file_sha256(sha256.get());
  revision.set_summary(
      absl::StrCat("imported ", Counted(report.rows_read(), "row"), " of ", table.source(),
                   revision.undoes() == 0 ? "" : absl::StrCat(" in place of revision ", revision.undoes())));
  return absl::OkStatus();
}

void CompleteReport(const snapshot::Snapshot& before, const snapshot::Snapshot& after,
                    v1::ImportTableResponse& report) {
  report.set_changed(after.revision() > before.revision());
  const bool replaced = report.changed() && after.RevisionAt(after.revision()).undoes() != 0;
  const auto [entities_gone, facts_gone] = replaced ? CountGone(before, after) : std::pair(0, 0);
  report.set_new_facts(after.fact_count() - before.fact_count() + facts_gone);
  report.set_new_entities(after.entity_count() - before.entity_count() + entities_gone);
  if (replaced)
    report.add_notes(absl::StrCat("Gone with the replaced import: ", Counted(facts_gone, "fact"), "."));
  if (const std::vector<std::string> twins = NearTwins(before, after); !twins.empty()) {
    report.add_notes(absl::StrCat(
        "These names differ only in case, accents or punctuation, and are separate entities, so no chain "
        "passes from one to the other: ",
        ListChoices(twins)));
  }
  for (v1::Relation& relation : *report.mutable_relations())
    relation.set_role(after.relations()[*after.FindRelation(relation.name())].role);
}

}  // namespace tundish::graph
