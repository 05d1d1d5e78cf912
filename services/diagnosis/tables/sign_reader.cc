#include "services/diagnosis/tables/sign_reader.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/name_key.h"

namespace tundish::diagnosis {
namespace {

using datasets::Series;

// "oil temperature (°C)" is "oil temperature" and "°C".
std::pair<std::string_view, std::string_view> SplitUnit(std::string_view column) {
  const size_t open = column.find_last_of("([");
  if (open == std::string_view::npos || !(column.ends_with(')') || column.ends_with(']')))
    return {column, ""};
  return {column.substr(0, open), column.substr(open + 1, column.size() - open - 2)};
}

absl::StatusOr<float> ReadingOf(const Series& column, int row) {
  if (column.IsWord(row)) return InvalidArgument(Quoted(column.texts[row]), " is not a number");
  if (std::abs(column.numbers[row]) > 1e30)
    return InvalidArgument(column.numbers[row], " is too large for a reading");
  return column.numbers[row];
}

absl::StatusOr<float> TickOf(const v1::Sign& sign, const Series& column, int row) {
  const std::string word = column.Word(row);
  if (word.empty()) return NAN;
  if (const std::optional<bool> tick = ReadTick(word)) return *tick ? 1 : 0;
  return InvalidArgument(
      Quoted(word), " is neither \"present\" nor \"absent\"",
      sign.has_above() || sign.has_below() ? "; give a reading under " + Quoted(sign.point()) : "");
}

}  // namespace

SignReader::SignReader(const v1::Catalogue& catalogue)
    : catalogue_(catalogue), signs_of_(catalogue.points_size()) {
  const auto add_key = [&](const std::string& name, Target target) {
    std::optional<Target>& known = by_key_.try_emplace(Squeezed(name), target).first->second;
    if (known != target) known.reset();
  };
  const auto add = [&](const auto& named, Target target) {
    by_name_.try_emplace(named.name(), target);
    add_key(named.name(), target);
    for (const std::string& alias : named.aliases()) add_key(alias, target);
  };
  for (int point = 0; point < catalogue.points_size(); ++point) add(catalogue.points(point), {point, true});
  for (int place = 0; place < catalogue.signs_size(); ++place) {
    const v1::Sign& sign = catalogue.signs(place);
    add(sign, {place});
    const auto point = by_name_.find(sign.point());
    if ((sign.has_above() || sign.has_below()) && point != by_name_.end() && point->second.is_point)
      signs_of_[point->second.place].push_back(place);
  }
}

std::optional<SignReader::Target> SignReader::Find(std::string_view column) const {
  if (const auto named = by_name_.find(column); named != by_name_.end()) return named->second;
  if (const auto keyed = by_key_.find(Squeezed(column)); keyed != by_key_.end()) return keyed->second;
  const auto bare = by_key_.find(Squeezed(SplitUnit(column).first));
  return bare != by_key_.end() && bare->second && bare->second->is_point ? bare->second : std::nullopt;
}

absl::Status SignReader::Unknown(std::string_view column) const {
  const std::u32string words = snapshot::WordsOf(Abbreviated(column, 100));
  std::vector<std::pair<double, std::string>> ranked;
  for (const auto& [name, target] : by_name_)
    ranked.emplace_back(-snapshot::Similarity(words, snapshot::WordsOf(name)), name);
  std::ranges::sort(ranked);
  std::vector<std::string> names;
  names.reserve(ranked.size());
  for (auto& [score, name] : ranked) names.push_back(std::move(name));
  return InvalidArgument("the model has no sign ", Quoted(column), "; it has: ", ListChoices(names));
}

absl::StatusOr<SignReader::Bound> SignReader::Bind(const Series& column, Target target) const {
  if (target.is_point || catalogue_.signs(target.place).kind() == v1::SIGN_KIND_READING)
    RETURN_IF_ERROR(column.ambiguity);
  if (!target.is_point || by_key_.contains(Squeezed(column.name))) return Bound{&column, target};
  const std::string& unit = catalogue_.points(target.place).unit();
  if (unit.empty() || Squeezed(unit) == Squeezed(SplitUnit(column.name).second))
    return Bound{&column, target};
  return InvalidArgument("column ", Quoted(column.name), " must be in ", Quoted(unit), ", as its limits are");
}

absl::StatusOr<float> SignReader::StateOf(int sign, const Series& column, int row,
                                          std::vector<std::string>& notes) const {
  const auto& states = catalogue_.signs(sign).states();
  // A state may be called "NA".
  auto found = column.texts.empty() ? states.end() : std::ranges::find(states, column.texts[row]);
  if (found != states.end()) return found - states.begin();
  const std::string word = column.Word(row);
  if (word.empty()) return NAN;
  found = std::ranges::find(states, KeyOf(word), KeyOf);
  if (found == states.end() && ReadTick(word) && std::ranges::count(states, ReadTick(word), ReadTick) == 1)
    found = std::ranges::find(states, ReadTick(word), ReadTick);
  if (found != states.end()) return found - states.begin();
  const std::string choices = ListChoices({states.begin(), states.end()});
  if (catalogue_.knowledge() != v1::KNOWLEDGE_CASES)
    return InvalidArgument(Quoted(word), " is not one of its states: ", choices);
  notes.push_back(absl::StrCat("No past case had ", Quoted(word), " for ", Quoted(column.name),
                               ", so it counts as not observed; they had: ", choices));
  return NAN;
}

absl::Status SignReader::Read(const Bound& bound, int row, std::span<float> signs,
                              std::vector<std::string>& notes) const {
  const auto& [column, target] = bound;
  const v1::SignKind kind = target.is_point ? v1::SIGN_KIND_READING : catalogue_.signs(target.place).kind();
  const absl::StatusOr<float> value = kind == v1::SIGN_KIND_READING ? ReadingOf(*column, row)
                                      : kind == v1::SIGN_KIND_TICK
                                          ? TickOf(catalogue_.signs(target.place), *column, row)
                                          : StateOf(target.place, *column, row, notes);
  if (!value.ok()) return WithContext(value.status(), "column " + Quoted(column->name));
  if (std::isnan(*value)) return absl::OkStatus();
  const std::span<const int> decided =
      target.is_point ? signs_of_[target.place] : std::span(&target.place, 1);
  const auto value_of = [&](int place) -> float {
    const v1::Sign& sign = catalogue_.signs(place);
    const double reading = column->numbers[row];
    if (!target.is_point) return *value;
    return (sign.has_above() && reading > sign.above()) || (sign.has_below() && reading < sign.below()) ? 1
                                                                                                        : 0;
  };
  for (const int place : decided) {
    if (std::isnan(signs[place]) || signs[place] == value_of(place)) continue;
    return InvalidArgument("column ", Quoted(column->name), " makes ", Quoted(catalogue_.signs(place).name()),
                           " ", Describe(place, value_of(place)), ", but it is also given as ",
                           Describe(place, signs[place]));
  }
  for (const int place : decided) signs[place] = value_of(place);
  return absl::OkStatus();
}

std::string SignReader::Describe(int sign, float value) const {
  const v1::Sign& known = catalogue_.signs(sign);
  if (known.kind() == v1::SIGN_KIND_TICK) return value == 1 ? "present" : "absent";
  return known.kind() == v1::SIGN_KIND_STATE ? known.states(value) : NumberText(AsWritten(value));
}

}  // namespace tundish::diagnosis
