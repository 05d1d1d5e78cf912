#include "common/datasets/times.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::datasets {
namespace {

// A date's three numbers as they are written, and the seconds from its midnight in UTC.
struct Written {
  std::array<int, 3> parts{};
  char mark = 0;
  double seconds = 0;

  bool StartsWithYear() const { return parts[0] > 31; }
  int year() const { return parts[StartsWithYear() ? 0 : 2]; }
  bool NeedsOrder() const { return !StartsWithYear() && mark != '.'; }
};

std::optional<double> SecondsOfDay(std::string_view text) {
  if (text.empty()) return 0;
  for (const char* format : {"%H:%M:%E*S", "%H:%M", "%H:%M:%E*S %Ez", "%H:%M %Ez", "%H:%M:%E*S UTC",
                             "%I:%M:%E*S %p", "%I:%M %p"}) {
    absl::Time time;
    if (absl::ParseTime(format, text, &time, nullptr)) return absl::ToDoubleSeconds(time - absl::UnixEpoch());
  }
  return std::nullopt;
}

std::optional<Written> WithMonthName(std::string_view cell) {
  for (const std::string_view day : {"%d %b %Y", "%d-%b-%Y", "%b %d, %Y"}) {
    for (const std::string_view clock : {"", " %H:%M", " %H:%M:%E*S"}) {
      absl::Time time;
      if (!absl::ParseTime(absl::StrCat(day, clock), cell, &time, nullptr)) continue;
      const int64_t year = absl::ToCivilYear(time, absl::UTCTimeZone()).year();
      if (year >= 0 && year < 100) return Written{{1, 1, static_cast<int>(year)}};
      return Written{{1970, 1, 1}, '-', absl::ToDoubleSeconds(time - absl::UnixEpoch())};
    }
  }
  return std::nullopt;
}

std::optional<Written> InNumbers(std::string_view cell) {
  if (absl::StrContains(cell, "年"))
    return InNumbers(absl::StrReplaceAll(cell, {{"年", "-"}, {"月", "-"}, {"日", ""}}));
  Written date;
  const char* next = cell.begin();
  for (int i = 0; i < 3; ++i) {
    if (next == cell.end() || !absl::ascii_isdigit(*next)) return std::nullopt;
    next = std::from_chars(next, cell.end(), date.parts[i]).ptr;
    if (i == 2) break;
    if (next == cell.end() || (i == 0 ? !absl::StrContains("-./", *next) : *next != date.mark))
      return std::nullopt;
    date.mark = *next++;
  }
  if (next != cell.end() && (*next == 'T' || *next == ',')) ++next;
  const std::optional<double> seconds = SecondsOfDay(Trimmed({next, cell.end()}));
  if (!seconds || date.year() > 9999 || (date.year() < 1000 && date.year() > 99)) return std::nullopt;
  date.seconds = *seconds;
  return date;
}

double SecondsOf(const Written& date, bool month_first) {
  auto [year, month, day] = date.parts;
  if (!date.StartsWithYear()) std::swap(year, day);
  if (date.NeedsOrder() && month_first) std::swap(month, day);
  const absl::CivilDay civil(year, month, day);
  if (civil.month() != month || civil.day() != day) return NAN;
  const double seconds = 86400.0 * (civil - absl::CivilDay(1970)) + date.seconds;
  // From the year 1019 to 9999. Any other is a slip of the finger.
  return seconds > -3e10 && seconds < 253'402'300'799 ? seconds : NAN;
}

// 20260301 or 20260301080000, as databases write them. As plain numbers, months would be 70 days apart.
double SecondsOfDigits(double number) {
  const bool has_clock = number >= 1970e10 && number < 2100e10;
  absl::Time time;
  if (!has_clock && !(number >= 1970e4 && number < 2100e4)) return NAN;
  const std::string digits = NumberText(number);
  if (!absl::ParseTime(has_clock ? "%E4Y%m%d%H%M%S" : "%E4Y%m%d", digits, &time, nullptr)) return NAN;
  return absl::ToUnixSeconds(time);
}

Times OfNumbers(std::vector<double> numbers) {
  std::ranges::replace_if(numbers, [](double time) { return std::isinf(time); }, NAN);
  const auto is_date = [](double number) { return !std::isnan(SecondsOfDigits(number)); };
  const bool dated =
      std::ranges::all_of(numbers, [&](double number) { return std::isnan(number) || is_date(number); }) &&
      std::ranges::any_of(numbers, is_date);
  if (dated) std::ranges::transform(numbers, numbers.begin(), SecondsOfDigits);
  return {std::move(numbers), dated};
}

}  // namespace

absl::StatusOr<Times> ReadTimes(const Series& series) {
  RETURN_IF_ERROR(series.ambiguity);
  if (series.IsNumeric()) return OfNumbers(series.numbers);
  Times times{series.numbers};
  std::vector<std::optional<Written>> dates;
  for (const std::string& cell : series.texts) {
    if (!dates.emplace_back(InNumbers(cell)) && cell.size() > 9 &&
        std::ranges::any_of(cell, absl::ascii_isdigit))
      dates.back() = WithMonthName(cell);
  }
  bool day_first = false, month_first = false;
  std::string_view unsettled;
  for (size_t row = 0; row < dates.size(); ++row) {
    if (dates[row] && dates[row]->year() < 100) {
      return InvalidArgument(
          "column ", Quoted(series.name), ": ", Quoted(series.texts[row]),
          " could have its year first or last; write years with four digits, as in 2026-03-01");
    }
    if (!dates[row] || !dates[row]->NeedsOrder()) continue;
    day_first = day_first || dates[row]->parts[0] > 12;
    month_first = month_first || dates[row]->parts[1] > 12;
    if (dates[row]->parts[0] != dates[row]->parts[1]) unsettled = series.texts[row];
  }
  if (day_first == month_first && !unsettled.empty()) {
    return InvalidArgument("column ", Quoted(series.name), ": ", Quoted(unsettled),
                           " could have its day or its month first; write dates as 2026-03-01");
  }
  times.dated = std::ranges::any_of(dates, [](const auto& date) { return date.has_value(); });
  for (size_t row = 0; times.dated && row < dates.size(); ++row)
    times.values[row] = dates[row] ? SecondsOf(*dates[row], month_first) : NAN;
  return times;
}

std::string TimeAsText(double time, bool dated) {
  if (!dated) return NumberText(time);
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E*SZ", absl::FromUnixMillis(std::llround(time * 1000)),
                          absl::UTCTimeZone());
}

}  // namespace tundish::datasets
