#include "services/property/column_roles.h"

#include <algorithm>

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "common/datasets/non_inputs.h"
#include "services/property/column_names.h"

namespace tundish::property {
namespace {

using datasets::Frame;
using datasets::Series;

constexpr std::string_view kChosen = "as asked";

void Set(v1::ColumnReport& column, v1::ColumnRole role, std::string_view reason) {
  column.set_role(role);
  column.set_reason(reason);
}

// "W" may be a width and "V" a speed. No alloying element makes up half of a steel.
bool CouldBeElement(const Series& series, double to_mass_pct) {
  int filled = 0;
  int plausible = 0;
  for (const double number : series.numbers) {
    filled += std::isnan(number) ? 0 : 1;
    plausible += number >= 0 && number * to_mass_pct < 50 ? 1 : 0;
  }
  return 2 * plausible >= filled;
}

v1::ColumnReport Recognition(const Series& series) {
  v1::ColumnReport column;
  column.set_name(series.name);
  const Recognised named = Recognise(series.name);
  const bool numeric = series.IsNumeric();
  const bool fits = named.role == v1::COLUMN_ROLE_GRADE || named.role == v1::COLUMN_ROLE_RESULT ||
                    (named.role != v1::COLUMN_ROLE_UNSPECIFIED && (numeric || !series.ambiguity.ok()) &&
                     (named.role != v1::COLUMN_ROLE_ELEMENT || CouldBeElement(series, named.to_mass_pct)));
  if (fits) {
    column.set_meaning(named.meaning);
    Set(column, named.role,
        named.role == v1::COLUMN_ROLE_RESULT ? "another laboratory result" : "by its name");
  } else if (datasets::NamesAGroup(series.name)) {
    Set(column, v1::COLUMN_ROLE_GROUP, "it names the heat or group");
  } else if (!series.ambiguity.ok() && !datasets::WhyAnIdentifier({series.name})) {
    Set(column, v1::COLUMN_ROLE_PROCESS, "a number");
  } else if (const auto why = datasets::WhyAnIdentifier(series)) {
    Set(column, v1::COLUMN_ROLE_IDENTIFIER, *why);
  } else if (series.name.starts_with("column ")) {
    Set(column, v1::COLUMN_ROLE_IGNORED, "it has no name");
  } else {
    Set(column, numeric ? v1::COLUMN_ROLE_PROCESS : v1::COLUMN_ROLE_CATEGORY,
        numeric ? "a number" : "words that repeat");
  }
  return column;
}

absl::Status SetMeaning(std::string_view meaning, v1::ColumnReport& column) {
  const Recognised named = Recognise(meaning);
  if (!IsInput(named.role) || named.meaning.empty()) {
    return InvalidArgument(Quoted(meaning),
                           " is not a meaning; give an element's symbol, \"coiling temperature\", "
                           "\"thickness\", A1, A3, DF or VF");
  }
  column.set_meaning(named.meaning);
  Set(column, named.role, kChosen);
  return absl::OkStatus();
}

// Formulas and specifications need one column for each meaning, and one for the grade. A chosen one wins,
// else the first.
void SettleRivals(std::vector<v1::ColumnReport>& columns) {
  absl::flat_hash_set<std::string> taken;
  for (const bool chosen : {true, false}) {
    for (v1::ColumnReport& column : columns) {
      if (IsChosen(column) != chosen || !IsInput(column.role())) continue;
      if (column.role() == v1::COLUMN_ROLE_GRADE && !taken.insert("grade").second)
        column.set_role(v1::COLUMN_ROLE_CATEGORY);
      if (column.meaning().empty() || taken.insert(column.meaning()).second) continue;
      column.clear_meaning();
      if (column.role() == v1::COLUMN_ROLE_METALLURGY) column.set_role(v1::COLUMN_ROLE_PROCESS);
    }
  }
}

}  // namespace

bool HoldsWords(v1::ColumnRole role) {
  return role == v1::COLUMN_ROLE_CATEGORY || role == v1::COLUMN_ROLE_GRADE;
}

bool IsInput(v1::ColumnRole role) {
  return HoldsWords(role) || role == v1::COLUMN_ROLE_ELEMENT || role == v1::COLUMN_ROLE_PROCESS ||
         role == v1::COLUMN_ROLE_METALLURGY;
}

bool IsChosen(const v1::ColumnReport& column) { return column.reason() == kChosen; }

absl::StatusOr<std::vector<v1::ColumnReport>> AssignRoles(const Frame& frame,
                                                          const v1::TrainingSettings& settings) {
  std::vector<v1::ColumnReport> columns;
  std::ranges::transform(frame.columns(), std::back_inserter(columns), Recognition);
  std::vector<v1::ColumnRole> asked(columns.size());
  const auto choose = [&](std::string_view name, v1::ColumnRole role) -> absl::Status {
    ASSIGN_OR_RETURN(const int c, frame.Require(name));
    if (asked[c] != v1::COLUMN_ROLE_UNSPECIFIED && asked[c] != role) {
      return InvalidArgument("column ", Quoted(name), " cannot be both ", EnumWord(asked[c]), " and ",
                             EnumWord(role));
    }
    if (columns[c].role() != role && role != v1::COLUMN_ROLE_TARGET) columns[c].clear_meaning();
    Set(columns[c], asked[c] = role, kChosen);
    return absl::OkStatus();
  };
  for (const std::string& name : settings.targets()) RETURN_IF_ERROR(choose(name, v1::COLUMN_ROLE_TARGET));
  if (!settings.group().empty()) RETURN_IF_ERROR(choose(settings.group(), v1::COLUMN_ROLE_GROUP));
  for (const std::string& name : settings.ignore()) {
    // The group is no input in any case.
    if (settings.group().empty() || frame.Find(name) != frame.Find(settings.group()))
      RETURN_IF_ERROR(choose(name, v1::COLUMN_ROLE_IGNORED));
  }
  for (const auto& [name, role] : settings.roles()) {
    RETURN_IF_ERROR(ParseEnumWord<v1::ColumnRole>("role", EnumWord(role)).status());
    RETURN_IF_ERROR(choose(name, role));
  }
  for (const auto& [name, meaning] : settings.meanings()) {
    ASSIGN_OR_RETURN(const int c, frame.Require(name));
    if (asked[c] != v1::COLUMN_ROLE_UNSPECIFIED && !IsInput(asked[c]))
      return InvalidArgument("column ", Quoted(name), " is no input, so it has no meaning");
    RETURN_IF_ERROR(SetMeaning(meaning, columns[c]));
  }
  SettleRivals(columns);

  for (size_t c = 0; c < columns.size(); ++c) {
    const v1::ColumnRole role = columns[c].role();
    if (role == v1::COLUMN_ROLE_METALLURGY && columns[c].meaning().empty()) {
      return InvalidArgument("say whether column ", Quoted(columns[c].name()),
                             " is A1, A3, DF or VF, with --meaning");
    }
    if (role != v1::COLUMN_ROLE_TARGET && (!IsInput(role) || HoldsWords(role))) continue;
    RETURN_IF_ERROR(frame.columns()[c].ambiguity);
    if (!frame.columns()[c].IsNumeric())
      return InvalidArgument("column ", Quoted(columns[c].name()),
                             " must hold numbers, but many of its cells are words");
  }
  return columns;
}

}  // namespace tundish::property
