#include "services/property/preparation.h"

#include <absl/strings/str_format.h>

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/non_inputs.h"
#include "services/property/cleaning.h"
#include "services/property/coil_encoder.h"
#include "services/property/column_names.h"
#include "services/property/column_roles.h"
#include "services/property/heats.h"

namespace tundish::property {
namespace {

using datasets::Frame;
using datasets::Series;

constexpr int kMaxInputs = 500;
constexpr int kMaxTargets = 16;
constexpr int kMaxLevels = 1000;

// Returns how many different values there are, up to 2.
int SummariseNumbers(const std::vector<double>& numbers, const std::vector<int>& rows,
                     v1::ColumnReport& column) {
  std::vector<float> values;
  for (const int row : rows) {
    if (const float value = InputValue(column, numbers[row]); !std::isnan(value)) values.push_back(value);
  }
  column.set_missing(rows.size() - values.size());
  if (values.empty()) return 0;
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  column.set_median(AsWritten(values[values.size() / 2]));
  column.set_minimum(AsWritten(std::ranges::min(values)));
  column.set_maximum(AsWritten(std::ranges::max(values)));
  return column.minimum() < column.maximum() ? 2 : 1;
}

// Spellings that differ in case and spacing are one word. Returns the share of the words that only one heat
// has.
double SummariseWords(const Series& series, const std::vector<int>& rows, const std::vector<int>& heats,
                      v1::ColumnReport& column) {
  struct Word {
    std::string spelling;
    int rows = 0;
    int heat = 0;
    bool in_several_heats = false;
  };
  std::map<std::string, Word> words;
  absl::flat_hash_map<std::string, Word*> by_spelling;
  for (const int row : rows) {
    const std::string text = series.Text(row);
    if (text.empty()) {
      column.set_missing(column.missing() + 1);
      continue;
    }
    Word*& word = by_spelling[text];
    if (word == nullptr) word = &words.try_emplace(WordKey(text), Word{text, 0, heats[row]}).first->second;
    ++word->rows;
    word->in_several_heats = word->in_several_heats || word->heat != heats[row];
  }
  std::vector<Word> ranked;
  ranked.reserve(words.size());
  for (const auto& [key, word] : words) ranked.push_back(word);
  std::ranges::stable_sort(ranked, std::greater(), &Word::rows);
  for (const Word& word : std::span(ranked).first(std::min<size_t>(ranked.size(), kMaxLevels)))
    column.add_levels(Abbreviated(word.spelling, 200));
  return static_cast<double>(std::ranges::count(ranked, false, &Word::in_several_heats)) /
         std::max<size_t>(ranked.size(), 1);
}

void SummariseInput(const Frame& frame, int c, const std::vector<int>& rows, const Heats& heats,
                    v1::PropertyCard& card) {
  v1::ColumnReport& column = *card.mutable_columns(c);
  int values = 0;
  if (HoldsWords(column.role())) {
    const double lone_share = SummariseWords(frame.columns()[c], rows, heats.of_row, column);
    values = column.levels_size();
    if (column.role() == v1::COLUMN_ROLE_CATEGORY && !IsChosen(column) && values >= 10 && lone_share > 0.8) {
      column.set_role(v1::COLUMN_ROLE_IDENTIFIER);
      column.set_reason("an identifier: nearly each of its values belongs to one heat");
      return column.clear_levels();
    }
  } else {
    values = SummariseNumbers(frame.columns()[c].numbers, rows, column);
  }
  column.set_needed(values > 1);
  if (values > 1) return;
  v1::CleaningStep& step = *card.add_cleaning();
  step.set_what(values == 0 ? "an empty column was left out"
                            : "a constant column was left out; another value in it is flagged");
  step.set_column(column.name());
  step.set_count(rows.size());
  if (values == 0) {
    column.set_role(v1::COLUMN_ROLE_IGNORED);
    column.set_reason("it is empty");
  }
}

// An input that follows a target this closely is nearly always that result again, or another from the same
// test.
absl::Status CheckForLeaks(const Frame& frame, const v1::PropertyCard& card, const Cleaned& cleaned) {
  for (int c = 0; c < card.columns_size(); ++c) {
    const v1::ColumnReport& column = card.columns(c);
    if (!column.needed() || HoldsWords(column.role()) || IsChosen(column)) continue;
    std::vector<double> values = frame.columns()[c].numbers;
    for (double& value : values) value = InputValue(column, value);
    for (const auto& [target, results] : cleaned.targets) {
      const double correlation = datasets::Correlation(values, results);
      if (std::abs(correlation) < (column.meaning().empty() ? 0.97 : 0.999)) continue;
      return FailedPrecondition(
          "column ", Quoted(column.name()), " gives ", Quoted(card.columns(target).name()),
          " away (correlation ", absl::StrFormat("%.3f", correlation),
          "). If it is known only after the test, leave it out with --ignore ", Quoted(column.name()),
          "; if it is known before, confirm it with --role ", Quoted(column.name() + "=process"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckSize(const TrainingSet& set) {
  if (set.targets.empty()) return InvalidArgument("name the column to predict with --target");
  for (int t = 0; t < set.targets.size(); ++t) {
    std::vector<float> values;
    absl::flat_hash_set<int> groups;
    for (int row = 0; row < set.y.rows(); ++row) {
      if (!std::isnan(set.y(row, t))) values.push_back(set.y(row, t)), groups.insert(set.groups[row]);
    }
    if (values.size() < kMinTrainingRows || groups.size() < kMinTrainingGroups) {
      return FailedPrecondition(Quoted(set.targets[t]), " has ", Counted(values.size(), "usable row"), " in ",
                                Counted(groups.size(), "heat"), "; training needs ", kMinTrainingRows,
                                " rows in ", kMinTrainingGroups, " heats");
    }
    if (std::ranges::min(values) == std::ranges::max(values))
      return FailedPrecondition(Quoted(set.targets[t]), " has one value only");
  }
  if (set.inputs.empty()) return FailedPrecondition("no column is left as an input");
  if (set.inputs.size() > kMaxInputs || set.targets.size() > kMaxTargets) {
    return InvalidArgument("a model can have at most ", kMaxInputs, " inputs and ", kMaxTargets,
                           " targets; leave some out with --ignore");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Frame> ReadFrame(const Table& table) { return Frame::Read(table, InPercent); }

absl::StatusOr<Prepared> Prepare(const Frame& frame, const v1::TrainingSettings& settings) {
  ASSIGN_OR_RETURN(const std::vector<v1::ColumnReport> roles, AssignRoles(frame, settings));
  Prepared prepared;
  v1::PropertyCard& card = prepared.card;
  *card.mutable_settings() = settings;
  card.mutable_columns()->Assign(roles.begin(), roles.end());
  Cleaned cleaned = Clean(frame, card);
  if (cleaned.targets.empty()) cleaned.rows = frame.AllRows();
  const std::vector<int>& rows = prepared.rows = std::move(cleaned.rows);
  const Heats heats = FindHeats(frame, roles);
  prepared.heats_in_words = heats.in_words;
  for (int c = 0; c < card.columns_size(); ++c) {
    if (IsInput(card.columns(c).role())) SummariseInput(frame, c, rows, heats, card);
  }

  TrainingSet& set = prepared.set;
  const CoilEncoder encoder(card);
  set.inputs = encoder.inputs();
  ASSIGN_OR_RETURN(set.x, encoder.EncodeRows(frame, rows));
  set.y.resize(rows.size(), cleaned.targets.size());
  for (const auto& [c, values] : cleaned.targets) {
    for (size_t i = 0; i < rows.size(); ++i) set.y(i, set.targets.size()) = values[rows[i]];
    set.targets.push_back(card.columns(c).name());
    SummariseNumbers(values, rows, *card.mutable_columns(c));
  }
  absl::flat_hash_map<int, int> groups;
  for (const int row : rows)
    set.groups.push_back(groups.try_emplace(heats.of_row[row], groups.size()).first->second);
  set.grades.assign(rows.size(), -1);
  for (int i = 0, input = 0; i < card.columns_size(); input += card.columns(i++).needed() ? 1 : 0) {
    const v1::ColumnReport& column = card.columns(i);
    if (column.role() != v1::COLUMN_ROLE_GRADE) continue;
    set.grade_names.assign(column.levels().begin(), column.levels().end());
    for (size_t row = 0; row < rows.size(); ++row) {
      set.grades[row] = !column.needed()                ? 0
                        : std::isnan(set.x(row, input)) ? -1
                                                        : static_cast<int>(set.x(row, input));
    }
  }
  card.set_rows_read(frame.rows());
  card.set_rows_used(rows.size());
  card.set_groups(groups.size());
  prepared.objection = CheckSize(set);
  prepared.objection.Update(CheckForLeaks(frame, card, cleaned));
  return prepared;
}

}  // namespace tundish::property
