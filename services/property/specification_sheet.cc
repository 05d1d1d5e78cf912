#include "services/property/specification_sheet.h"

#include <absl/strings/match.h>

#include <map>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/frame.h"
#include "services/property/coil_encoder.h"
#include "services/property/column_names.h"

namespace tundish::property {
namespace {

using datasets::Frame;
using datasets::Series;

constexpr int kMaxSpecifications = 20'000;

enum class End { kNone, kOver, kFrom, kUpTo };

// "Yield min (MPa)" is the lower end of "yield mpa".
std::pair<End, std::string> SplitEnd(std::string_view header) {
  constexpr std::pair<std::string_view, End> kWords[] = {
      {" over ", End::kOver},  {" above ", End::kOver},   {" minimum ", End::kFrom}, {" min ", End::kFrom},
      {" from ", End::kFrom},  {" von ", End::kFrom},     {" мин ", End::kFrom},     {"下限", End::kFrom},
      {" up to ", End::kUpTo}, {" maximum ", End::kUpTo}, {" max ", End::kUpTo},     {" to ", End::kUpTo},
      {" bis ", End::kUpTo},   {" макс ", End::kUpTo},    {"上限", End::kUpTo}};
  std::string words = absl::StrCat(" ", Folded(header), " ");
  for (const auto& [word, end] : kWords) {
    if (const size_t place = words.find(word); place != std::string::npos)
      return {end, std::string(Trimmed(words.replace(place, word.size(), " ")))};
  }
  return {End::kNone, ""};
}

struct Ends {
  const Series* lower = nullptr;
  const Series* upper = nullptr;
};

struct SheetColumns {
  const Series* grade = nullptr;
  const Series* target = nullptr;
  Ends thickness;
  bool from_is_included = false;
  // By the target's name; "" where the `target` column names it.
  std::map<std::string, Ends> limits;
};

absl::StatusOr<SheetColumns> ReadColumns(const Frame& frame, TargetNamer name_target) {
  SheetColumns columns;
  for (const Series& series : frame.columns()) {
    const auto [end, subject] = SplitEnd(series.name);
    const Recognised named = Recognise(end == End::kNone ? series.name : subject);
    if (end == End::kNone) {
      if (named.role == v1::COLUMN_ROLE_GRADE) columns.grade = &series;
      if (Squeezed(series.name) == "target" || Squeezed(series.name) == "property") columns.target = &series;
      if (named.role != v1::COLUMN_ROLE_RESULT && named.meaning != kThickness &&
          !name_target(series.name).ok())
        continue;
      return InvalidArgument("column ", Quoted(series.name),
                             " does not say which end it is; add \"min\" or \"max\" to its name");
    }
    RETURN_IF_ERROR(series.ambiguity);
    Ends* ends = &columns.thickness;
    if (named.meaning != kThickness) {
      ASSIGN_OR_RETURN(const std::string target, subject.empty() ? std::string() : name_target(subject));
      ends = &columns.limits[target];
    } else if (end != End::kUpTo) {
      columns.from_is_included = end == End::kFrom;
    }
    if (std::exchange(end == End::kUpTo ? ends->upper : ends->lower, &series) != nullptr) {
      return InvalidArgument("column ", Quoted(series.name), " gives a limit that an earlier column gives");
    }
  }
  if (columns.limits.empty() || columns.limits.contains("") != (columns.target != nullptr)) {
    return InvalidArgument(
        "give the columns target, min and max, or columns such as \"yield min\"; there are: ",
        ListChoices(frame.names()));
  }
  // Without it, a sheet whose grades are under another name would apply each row to every grade.
  if (columns.grade == nullptr)
    return InvalidArgument("no column \"grade\"; leave its cells empty for limits that hold for any grade");
  return columns;
}

absl::StatusOr<std::optional<double>> NumberAt(const Series* series, int row) {
  if (series == nullptr || series->Text(row).empty()) return std::nullopt;
  // Elsewhere "<16" is a reading below a detection limit, and counts as 8.
  const std::string text = series->Text(row);
  if (!std::isfinite(series->numbers[row]) ||
      !(absl::ascii_isdigit(Plain(text)[0]) || absl::StrContains("+-.,", text[0]) || text.starts_with("−"))) {
    return InvalidArgument("column ", Quoted(series->name), ": ", Quoted(text), " is not a number");
  }
  return series->numbers[row];
}

absl::Status ReadRow(const SheetColumns& columns, int row, TargetNamer name_target,
                     v1::SpecificationSet& set) {
  v1::Specification band;
  band.set_grade(columns.grade->Text(row));
  ASSIGN_OR_RETURN(const auto over, NumberAt(columns.thickness.lower, row));
  ASSIGN_OR_RETURN(const auto up_to, NumberAt(columns.thickness.upper, row));
  if (over) band.set_thickness_over(*over);
  if (up_to) band.set_thickness_up_to(*up_to);
  if (over && up_to && (*over > *up_to || (*over == *up_to && !columns.from_is_included)))
    return InvalidArgument("its band of thickness is empty");
  for (const auto& [name, ends] : columns.limits) {
    ASSIGN_OR_RETURN(const auto minimum, NumberAt(ends.lower, row));
    ASSIGN_OR_RETURN(const auto maximum, NumberAt(ends.upper, row));
    if (!minimum && !maximum) continue;
    if (minimum && maximum && *minimum >= *maximum)
      return InvalidArgument("its minimum ", *minimum, " is not below its maximum ", *maximum);
    v1::Limit& limit = *(*set.add_specifications() = band).mutable_limit();
    ASSIGN_OR_RETURN(*limit.mutable_target(), name.empty() ? name_target(columns.target->Text(row)) : name);
    if (minimum) limit.set_minimum(*minimum);
    if (maximum) limit.set_maximum(*maximum);
  }
  return absl::OkStatus();
}

absl::Status SettleBands(bool from_is_included, v1::SpecificationSet& set) {
  const auto start = [](const v1::Specification* band) {
    return band->has_thickness_over() ? band->thickness_over() : -INFINITY;
  };
  std::map<std::pair<std::string, std::string>, std::vector<v1::Specification*>> families;
  for (v1::Specification& band : *set.mutable_specifications())
    families[{WordKey(band.grade()), band.limit().target()}].push_back(&band);
  for (auto& [key, bands] : families) {
    std::ranges::stable_sort(bands, {}, start);
    for (size_t i = 0; i < bands.size(); ++i) {
      const double last_end = i == 0                                ? -INFINITY
                              : bands[i - 1]->has_thickness_up_to() ? bands[i - 1]->thickness_up_to()
                                                                    : INFINITY;
      if (i > 0 && start(bands[i]) < last_end) {
        return InvalidArgument("two rows give ", Quoted(key.second), " limits for grade ",
                               Quoted(bands[i]->grade()),
                               " at the same thickness; if a cell is empty to mean \"as above\", fill it in");
      }
      bands[i]->set_includes_start(from_is_included && start(bands[i]) > last_end);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::SpecificationSet> ReadSpecifications(const Table& table, TargetNamer name_target) {
  ASSIGN_OR_RETURN(const Frame frame, Frame::Read(table, [](std::string_view) { return true; }));
  const absl::StatusOr<SheetColumns> columns = ReadColumns(frame, name_target);
  if (!columns.ok()) return WithContext(columns.status(), table.source());
  v1::SpecificationSet set;
  set.set_file(table.source());
  bool named_a_grade = false;
  for (int row = 0; row < frame.rows(); ++row) {
    const int before = set.specifications_size();
    RETURN_IF_ERROR(WithContext(ReadRow(*columns, row, name_target, set), frame.Where(row)));
    if (set.specifications_size() > kMaxSpecifications)
      return InvalidArgument("a sheet can give at most 20,000 limits");
    if (set.specifications_size() > before && columns->grade->Text(row).empty() && named_a_grade) {
      return InvalidArgument(
          frame.Where(row),
          " has no grade, which could mean \"as above\"; fill it in, or put limits for any grade first");
    }
    named_a_grade = named_a_grade || !columns->grade->Text(row).empty();
  }
  if (set.specifications().empty()) return InvalidArgument(table.source(), " gives no limit");
  RETURN_IF_ERROR(WithContext(SettleBands(columns->from_is_included, set), table.source()));
  return set;
}

}  // namespace tundish::property
