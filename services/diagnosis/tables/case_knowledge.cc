#include "services/diagnosis/tables/case_knowledge.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::diagnosis {
namespace {

using datasets::Frame;
using datasets::Series;

constexpr int kMinCases = 10;
constexpr int kMaxValues = 200;
constexpr int kMaxRepairs = 3;

v1::Sign SignOf(const Series& series, v1::CaseColumnRole role) {
  v1::Sign sign;
  sign.set_name(series.name);
  sign.set_kind(role == v1::CASE_COLUMN_ROLE_TICK    ? v1::SIGN_KIND_TICK
                : role == v1::CASE_COLUMN_ROLE_STATE ? v1::SIGN_KIND_STATE
                                                     : v1::SIGN_KIND_READING);
  WordList states;
  for (int row = 0; row < series.numbers.size(); ++row) {
    const double number = series.numbers[row];
    if (role == v1::CASE_COLUMN_ROLE_STATE && !series.Word(row).empty()) states.Add(series.Word(row));
    if (role != v1::CASE_COLUMN_ROLE_READING || !std::isfinite(number)) continue;
    sign.set_minimum(sign.has_minimum() ? std::min(sign.minimum(), number) : number);
    sign.set_maximum(sign.has_maximum() ? std::max(sign.maximum(), number) : number);
  }
  sign.mutable_states()->Assign(states.words().begin(), states.words().end());
  std::ranges::sort(*sign.mutable_states());
  return sign;
}

// The word that the settings call healthy for a fault.
absl::StatusOr<std::vector<std::string>> HealthyWords(const CaseColumns& columns,
                                                      const v1::DiagnosisSettings& settings) {
  std::vector<std::string> faults, words(columns.faults.size());
  for (const auto& [fault, voters] : columns.faults) faults.push_back(fault);
  for (const auto& [name, word] : settings.healthy()) {
    const auto fault = std::ranges::find(faults, Squeezed(name), Squeezed);
    if (fault == faults.end()) return WithContext(NoSuch("cause column", name, faults), "--healthy");
    words[fault - faults.begin()] = word;
  }
  return words;
}

// The commonest words of a column among some cases.
std::vector<std::string> Commonest(const Series& series, const std::vector<int>& rows, size_t most) {
  WordList words;
  std::vector<std::pair<int, int>> counts;
  for (const int row : rows) {
    if (series.Text(row).empty()) continue;
    const int word = words.Add(Abbreviated(series.Text(row), 500));
    if (word == counts.size()) counts.emplace_back(0, word);
    --counts[word].first;
  }
  std::ranges::sort(counts);
  std::vector<std::string> commonest;
  for (const auto& [count, word] : std::span(counts).first(std::min(most, counts.size())))
    commonest.push_back(words.words()[word]);
  return commonest;
}

// Only the words that won a case become causes, in alphabetical order.
absl::Status AddCauses(const Frame& frame, const CaseColumns& columns, int fault,
                       const std::string& healthy_word, Prepared& prepared) {
  const CaseTable& table = prepared.table;
  const std::string& column = columns.faults[fault].first;
  std::map<std::string, std::vector<int>> cases_of;
  for (int i = 0; i < table.size(); ++i) {
    if (const int label = table.labels[fault][i]; label >= 0)
      cases_of[table.words[fault].words()[label]].push_back(i);
  }
  if (cases_of.size() < 2 || cases_of.size() > kMaxValues) {
    return InvalidArgument("column ", Quoted(column), " has ", Counted(cases_of.size(), "value"),
                           " in the usable cases, and a cause column needs from 2 to 200");
  }
  std::vector<std::string> values;
  bool has_healthy = false;
  for (const auto& [value, cases] : cases_of) {
    for (const int i : cases) prepared.causes[i].push_back(prepared.catalogue.causes_size());
    v1::Cause& cause = *prepared.catalogue.add_causes();
    cause.set_column(column);
    cause.set_value(values.emplace_back(value));
    cause.set_name(columns.faults.size() == 1 ? value : absl::StrCat(column, "=", value));
    cause.set_healthy(healthy_word.empty() ? MeansHealthy(value) : KeyOf(value) == KeyOf(healthy_word));
    cause.set_aside(cause.healthy() && columns.faults.size() > 1);
    has_healthy = has_healthy || cause.healthy();
    if (cause.healthy()) continue;
    const std::vector<int> rows = learning::Take(table.rows, cases);
    if (const auto repair = columns.With(v1::CASE_COLUMN_ROLE_REPAIR)) {
      for (std::string& advice : Commonest(frame.columns()[*repair], rows, kMaxRepairs))
        cause.add_repairs(std::move(advice));
    }
    if (const auto kind = columns.With(v1::CASE_COLUMN_ROLE_FAULT_CLASS))
      cause.set_fault_class(absl::StrJoin(Commonest(frame.columns()[*kind], rows, 1), ""));
  }
  return has_healthy || healthy_word.empty()
             ? absl::OkStatus()
             : WithContext(NoSuch("value", healthy_word, values), "--healthy, column " + Quoted(column));
}

// A word or a code that names the cause is not something that one observes beforehand. A reading or a tick
// that parts the causes well may be.
bool GivesAway(const CaseTable& table, int sign, const std::vector<int>& labels) {
  absl::flat_hash_map<float, absl::flat_hash_map<int, int>> by_value;
  absl::flat_hash_map<int, int> overall;
  int cases = 0;
  for (int i = 0; i < table.size() && by_value.size() <= kMaxValues; ++i) {
    if (std::isnan(table.x(i, sign)) || labels[i] < 0) continue;
    ++by_value[table.x(i, sign)][labels[i]];
    ++overall[labels[i]];
    ++cases;
  }
  if (cases < 30 || cases < 5 * by_value.size() || by_value.size() > 3 * overall.size()) return false;
  const auto commonest = [](const auto& counts) {
    return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->second;
  };
  int right = 0;
  for (const auto& [value, counts] : by_value) right += commonest(counts);
  return cases - right < 0.02 * (cases - commonest(overall));
}

absl::Status CheckTicks(const CaseTable& table, const v1::Catalogue& catalogue) {
  std::vector<std::string> one_sided;
  for (int sign = 0; sign < catalogue.signs_size(); ++sign) {
    if (catalogue.signs(sign).kind() != v1::SIGN_KIND_TICK) continue;
    if ((table.x.col(sign).array() == 0).any()) return absl::OkStatus();
    if (table.x.col(sign).array().isNaN().any() && (table.x.col(sign).array() == 1).any())
      one_sided.push_back(catalogue.signs(sign).name());
  }
  if (one_sided.empty()) return absl::OkStatus();
  return FailedPrecondition(
      ListChoices(one_sided),
      " only ever say present, so an empty cell may mean absent or not "
      "observed. If it means absent, give --blank-is-absent; else write \"absent\" where it was");
}

absl::Status ObjectionTo(const Frame& frame, const CaseColumns& columns, const Prepared& prepared) {
  const CaseTable& table = prepared.table;
  RETURN_IF_ERROR(CheckTicks(table, prepared.catalogue));
  for (size_t fault = 0; fault < columns.faults.size(); ++fault) {
    std::vector<int> groups;
    for (int i = 0; i < table.size(); ++i) {
      if (table.labels[fault][i] >= 0) groups.push_back(table.groups[i]);
    }
    if (groups.size() < kMinCases || std::ranges::count(groups, groups[0]) == groups.size()) {
      return InvalidArgument("training needs at least 10 cases, of at least two groups, and column ",
                             Quoted(columns.faults[fault].first), " has ", Counted(groups.size(), "case"),
                             groups.size() < kMinCases ? "" : " of one group");
    }
    for (int place = 0; place < prepared.catalogue.signs_size(); ++place) {
      const v1::Sign& sign = prepared.catalogue.signs(place);
      if (sign.kind() == v1::SIGN_KIND_TICK || !GivesAway(table, place, table.labels[fault]) ||
          std::ranges::count(columns.confirmed, frame.Find(sign.name())) > 0)
        continue;
      return FailedPrecondition(
          "column ", Quoted(sign.name()), " gives ", Quoted(columns.faults[fault].first),
          " away. If it is known only afterwards, leave it out with --ignore; if it is a sign, "
          "say so with --confirm");
    }
  }
  return absl::OkStatus();
}

absl::Status NoCauseColumn(const Frame& frame) {
  return InvalidArgument("name the column that holds the cause with --cause; there are: ",
                         ListChoices(frame.names()));
}

}  // namespace

void Prepared::Keep(const learning::Rows& cases) {
  table.Keep(cases);
  causes = learning::Take(causes, cases);
}

absl::StatusOr<Prepared> PrepareCases(const Frame& frame, int table_rows,
                                      const v1::DiagnosisSettings& settings) {
  ASSIGN_OR_RETURN(const CaseColumns columns, AssignColumns(frame, settings, nullptr));
  ASSIGN_OR_RETURN(const std::vector<std::string> healthy, HealthyWords(columns, settings));
  Prepared prepared;
  v1::Catalogue& catalogue = prepared.catalogue;
  catalogue.set_knowledge(v1::KNOWLEDGE_CASES);
  for (int c = 0; c < columns.reports.size(); ++c) {
    if (columns.IsSign(c)) *catalogue.add_signs() = SignOf(frame.columns()[c], columns.reports[c].role());
  }
  if (catalogue.signs().empty())
    return InvalidArgument("none of its columns is a sign: ", ListChoices(frame.names()));
  for (const auto& [name, deviation] : settings.noise()) {
    ASSIGN_OR_RETURN(const int column, frame.Require(name));
    if (columns.reports[column].role() != v1::CASE_COLUMN_ROLE_READING || !std::isfinite(deviation) ||
        deviation < 0)
      return InvalidArgument("--noise ", Quoted(name), " needs a column of readings and a number from 0 up");
  }
  ASSIGN_OR_RETURN(prepared.table,
                   ReadCases(frame, columns, catalogue, settings.blank_is_absent() ? table_rows : 0));
  prepared.causes.resize(prepared.table.size());
  if (columns.faults.empty()) prepared.objection = NoCauseColumn(frame);
  size_t faults_with_healthy = 0;
  for (int fault = 0; fault < columns.faults.size(); ++fault) {
    const int first = catalogue.causes_size();
    prepared.objection.Update(AddCauses(frame, columns, fault, healthy[fault], prepared));
    faults_with_healthy += std::any_of(catalogue.causes().begin() + first, catalogue.causes().end(),
                                       std::mem_fn(&v1::Cause::healthy));
  }
  if (faults_with_healthy > 1 && faults_with_healthy == columns.faults.size()) {
    v1::Cause& all = *catalogue.add_causes();
    all.set_name("healthy");
    all.set_healthy(true);
  }
  prepared.objection.Update(ObjectionTo(frame, columns, prepared));
  return prepared;
}

absl::StatusOr<std::vector<int>> CausesNamed(std::string_view cell, const v1::Catalogue& graph,
                                             const SignReader& reader) {
  std::vector<std::string_view> names = {cell};
  if (!reader.Find(cell)) names = absl::StrSplit(cell, absl::ByAnyChar(";|"), absl::SkipWhitespace());
  std::vector<int> causes;
  for (const std::string_view name : names) {
    const std::optional<SignReader::Target> found = reader.Find(Trimmed(name));
    if (found && !found->is_point && found->place < graph.causes_size()) {
      causes.push_back(found->place);
    } else if (!MeansHealthy(name)) {
      return InvalidArgument("graph ", Quoted(graph.graph()), " has no cause ", Quoted(Trimmed(name)));
    }
  }
  return causes;
}

absl::StatusOr<Prepared> PrepareForGraph(const Frame& frame, int table_rows,
                                         const v1::DiagnosisSettings& settings, v1::Catalogue graph) {
  Prepared prepared{.catalogue = std::move(graph)};
  for (v1::Cause& cause : *prepared.catalogue.mutable_causes())
    cause.set_column(settings.causes().empty() ? kCauseColumn : settings.causes(0));
  if (frame.rows() == 0) return prepared;
  if (!settings.noise().empty()) return InvalidArgument("--noise is for a model without a graph");
  const SignReader reader(prepared.catalogue);
  ASSIGN_OR_RETURN(const CaseColumns columns, AssignColumns(frame, settings, &reader));
  ASSIGN_OR_RETURN(const std::vector<std::string> healthy, HealthyWords(columns, settings));
  CaseTable& table = prepared.table;
  ASSIGN_OR_RETURN(
      table, ReadCases(frame, columns, prepared.catalogue, settings.blank_is_absent() ? table_rows : 0));
  prepared.causes.resize(table.size());
  learning::Rows kept;
  for (int i = 0; i < table.size(); ++i) {
    absl::Status known;
    for (size_t fault = 0; fault < columns.faults.size(); ++fault) {
      const int label = table.labels[fault][i];
      if (label < 0 || (!healthy[fault].empty() && table.words[fault].Find(healthy[fault]) == label))
        continue;
      const auto causes = CausesNamed(table.words[fault].words()[label], prepared.catalogue, reader);
      known.Update(causes.status());
      if (causes.ok()) prepared.causes[i].insert(prepared.causes[i].end(), causes->begin(), causes->end());
    }
    known.ok() ? kept.push_back(i) : table.Skip(frame, table.rows[i], known.message());
  }
  prepared.Keep(kept);
  if (table_rows == 0) return prepared;
  if (columns.faults.empty()) prepared.objection = NoCauseColumn(frame);
  if (kept.empty())
    prepared.objection.Update(InvalidArgument("none of its cases fits the graph; ",
                                              table.card.skipped().empty() ? "" : table.card.skipped(0)));
  prepared.objection.Update(CheckTicks(table, prepared.catalogue));
  return prepared;
}

}  // namespace tundish::diagnosis
