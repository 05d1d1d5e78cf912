// A record as analysers and spreadsheets export it: perhaps a preamble, a header and a column of times.
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include <ranges>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/times.h"
#include "common/table/header.h"
#include "common/table/numbers.h"
#include "services/diagnosis/vibration/record.h"

namespace tundish::diagnosis::vibration {
namespace {

struct Channel {
  int column = 0;
  std::string name;
  std::string unit;
  datasets::Times cells;
};

bool LooksLikeANumber(std::string_view written) {
  const std::string cell = Plain(written);
  return cell.find_first_of("0123456789") <= 4 &&
         cell.find_first_not_of("0123456789+-−.,:/ eETZ") == std::string_view::npos;
}

// The first with numbers wherever the middle row has them. A NaN counts, so that it is not taken for a
// header.
int FirstDataRow(const Table& table) {
  for (int row = 0; row < std::min(table.rows(), 200) && !table.named(); ++row) {
    bool fits = true;
    for (int c = 0; c < table.width() && fits; ++c) {
      const std::string_view cell = table.Cell(row, c);
      fits = !LooksLikeANumber(table.Cell((table.rows() + row) / 2, c)) || LooksLikeANumber(cell) ||
             (cell.size() > 1 && MeansMissing(cell));
    }
    if (fits && std::ranges::any_of(std::views::iota(0, table.width()), [&](int c) {
          return LooksLikeANumber(table.Cell(row, c)) || Squeezed(table.Cell(row, c)) == "nan";
        }))
      return row;
  }
  return 0;
}

bool IsOneOf(std::string_view word, std::string_view list) {
  return !word.empty() && absl::StrContains(list, absl::StrCat(" ", word, " "));
}

// From "accel (m/s²)", "accel [g]", "accel_g" or a cell that is only a unit.
std::string UnitIn(std::string_view cell) {
  const size_t open = cell.find_last_of("([");
  if (open != std::string_view::npos && (cell.ends_with(')') || cell.ends_with(']')))
    return std::string(Trimmed(cell.substr(open + 1, cell.size() - open - 2)));
  const std::string lower = absl::AsciiStrToLower(Plain(cell));
  for (const auto& [ending, unit] : {std::pair("_mm_s", "mm/s"), {"_m_s2", "m/s2"}, {"_ms2", "m/s2"}}) {
    if (lower.ends_with(ending)) return unit;
  }
  const std::string last = lower.substr(lower.find_last_of(" _") + 1);
  return IsOneOf(last, " g mg m/s2 m/s^2 mm/s2 mm/s m/s in/s ips v mv volts counts s ms us μs ") ? last : "";
}

absl::StatusOr<Channel> ReadChannel(const Table& table, int column, int first) {
  Channel channel{column, table.column(column).name()};
  if (first > 0) channel.name = table.Cell(first - 1, column);
  channel.unit = UnitIn(channel.name);
  if (first > 1 && !table.Cell(first - 2, column).empty()) {
    // The row above the samples may be one of units.
    const std::string_view cell = channel.name;
    if (cell.empty() || cell == "-" || (!channel.unit.empty() && channel.unit.size() + 3 >= cell.size()))
      channel.name = table.Cell(first - 2, column);
  }
  ASSIGN_OR_RETURN(NumberColumn numbers, ParseNumbers(table, column, first));
  datasets::Series series{channel.name, {numbers.values.begin() + first, numbers.values.end()}};
  for (int row = first; 2 * numbers.unreadable_rows.size() > series.numbers.size() && row < table.rows();
       ++row)
    series.texts.emplace_back(table.Cell(row, column));
  // Dates that are unclear, or that name only the day, give no rate.
  channel.cells = datasets::ReadTimes(series).value_or(datasets::Times{series.numbers});
  if (channel.cells.dated && channel.cells.values.front() == channel.cells.values.back())
    std::ranges::fill(channel.cells.values, NAN);
  return channel;
}

bool OnlyRises(const Channel& channel) {
  const std::vector<double>& values = channel.cells.values;
  return values.back() > values.front() && std::ranges::is_sorted(values);
}

bool IsNamedTime(const Channel& channel) {
  const std::string folded = Folded(channel.name);
  return channel.cells.dated ||
         IsOneOf(folded.substr(0, folded.find(' ')), " t time timestamp seconds sec zeit время 时间 ");
}

absl::Status CheckFilled(const Table& table, const Channel& channel, int first) {
  const std::vector<double>& values = channel.cells.values;
  const auto gap = std::ranges::find_if(values, [](double value) { return std::isnan(value); });
  if (gap == values.end()) return absl::OkStatus();
  const int row = first + (gap - values.begin());
  const std::string_view cell = table.Cell(row, channel.column);
  return InvalidArgument(table.Where(row), ", column ",
                         channel.name.empty() ? absl::StrCat(channel.column + 1) : Quoted(channel.name), ": ",
                         cell.empty() ? "an empty cell or NaN" : Quoted(cell),
                         " is not a number, and a record can have no gaps");
}

// 0 if the column only counts the samples.
absl::StatusOr<double> RateOf(const Table& table, const Channel& clock, int first, double given_hz) {
  RETURN_IF_ERROR(CheckFilled(table, clock, first));
  const std::vector<double>& times = clock.cells.values;
  const double step = (times.back() - times.front()) / (times.size() - 1);
  // Times that were rounded to less than a step repeat, and then jump.
  const bool rounded = std::ranges::adjacent_find(times) != times.end();
  for (size_t i = 1; i < times.size(); ++i) {
    if (step <= 0 || times[i] < times[i - 1] || (!rounded && times[i] - times[i - 1] > 2.5 * step))
      return InvalidArgument(table.Where(first + i), ": the time jumps; samples must be evenly spaced");
  }
  if (step == 1 && clock.unit.empty() && !clock.cells.dated) return 0;
  if (clock.unit == "ms") return 1e3 / step;
  if (IsOneOf(Plain(clock.unit), " us μs ")) return 1e6 / step;
  for (const double per_second : {1e3, 1e6, 1e9}) {
    if (clock.unit.empty() && !clock.cells.dated && RatesAgree(given_hz, per_second / step))
      return per_second / step;
  }
  return 1 / step;
}

absl::StatusOr<int> Choose(const Table& table, const std::vector<Channel>& channels,
                           std::string_view wanted) {
  if (channels.empty()) return InvalidArgument(table.source(), " has no column of samples");
  if (wanted.empty() && channels.size() == 1) return 0;
  Header header;
  for (const Channel& channel : channels)
    header.names.push_back(channel.name.empty() ? absl::StrCat(header.names.size() + 1) : channel.name);
  if (wanted.empty()) {
    return InvalidArgument(
        table.source(), " has ", channels.size(), " columns of samples; give `channel` as one of ",
        ListChoices(header.names),
        channels[0].name.empty() ? ", or if it has decimal commas give the delimiter as ;" : "");
  }
  int number = 0;
  if (!header.Find({wanted}) && absl::SimpleAtoi(wanted, &number) && number >= 1 && number <= channels.size())
    return number - 1;
  return header.Require(wanted);
}

}  // namespace

absl::StatusOr<Recording> ReadTableRecording(const Table& table, std::string_view channel, double rate_hz) {
  const int first = FirstDataRow(table);
  if (table.rows() - first < 2)
    return InvalidArgument(table.source(), " has fewer than two rows of samples; put one sample in each row");
  Recording recording{std::string(table.source())};
  std::vector<Channel> channels;
  for (int c = 0; c < table.width(); ++c) {
    ASSIGN_OR_RETURN(Channel read, ReadChannel(table, c, first));
    if (std::ranges::all_of(read.cells.values, [](double value) { return std::isnan(value); })) continue;
    if (!IsNamedTime(read) && !OnlyRises(read)) {
      channels.push_back(std::move(read));
    } else if (recording.rate_hz == 0) {
      ASSIGN_OR_RETURN(recording.rate_hz, RateOf(table, read, first, rate_hz));
      recording.rate_source = absl::StrCat("its times in column ", c + 1);
    }
  }
  ASSIGN_OR_RETURN(const int chosen, Choose(table, channels, channel));
  const Channel& samples = channels[chosen];
  RETURN_IF_ERROR(CheckFilled(table, samples, first));
  recording.samples.assign(samples.cells.values.begin(), samples.cells.values.end());
  recording.unit = samples.unit;
  return recording;
}

}  // namespace tundish::diagnosis::vibration
