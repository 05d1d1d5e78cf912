#include "common/datasets/frame.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <numeric>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/header.h"
#include "common/table/numbers.h"

namespace tundish::datasets {
namespace {

constexpr int kMaxCallRows = 100'000;

// A laboratory's way to write "below what we can detect".
std::optional<double> BelowLimit(std::string_view cell) {
  double limit = 0;
  if (!absl::ConsumePrefix(&cell, "<") && !absl::ConsumePrefix(&cell, "≤") &&
      !absl::ConsumePrefix(&cell, "＜"))
    return std::nullopt;
  if (!absl::SimpleAtod(absl::StrReplaceAll(cell, {{",", "."}, {"=", ""}}), &limit) || !std::isfinite(limit))
    return std::nullopt;
  return limit / 2;
}

bool SaysNone(std::string_view cell) { return cell.size() == 4 && absl::EqualsIgnoreCase(cell, "none"); }

// 007, or more digits than a double keeps.
bool IsLostAsANumber(std::string_view cell) {
  return (cell.size() > 1 && cell[0] == '0' && absl::ascii_isdigit(cell[1])) ||
         (cell.size() > 15 && std::ranges::all_of(cell, absl::ascii_isdigit));
}

Series ReadSeries(const Table& table, int column, const std::vector<int>& rows, std::string name,
                  InPercent in_percent) {
  Series series{.name = std::move(name), .numbers = std::vector<double>(rows.size(), NAN)};
  const absl::StatusOr<NumberColumn> parsed = ParseNumbers(table, column, rows.empty() ? 0 : rows[0]);
  series.ambiguity = WithContext(parsed.status(), Quoted(series.name));
  bool needs_texts = !parsed.ok() || !parsed->unreadable_rows.empty();
  std::optional<bool> is_percent;
  for (size_t i = 0; parsed.ok() && i < rows.size(); ++i) {
    const std::string_view cell = table.Cell(rows[i], column);
    double& number = series.numbers[i] = parsed->values[rows[i]];
    if (std::isnan(number)) number = BelowLimit(cell).value_or(NAN);
    if (cell.ends_with('%') && !is_percent) is_percent = in_percent(series.name);
    if (cell.ends_with('%') && *is_percent) number *= 100;
    // A word for "missing" may be a state's name. A table too large for a call does not keep it, to save
    // memory.
    needs_texts = needs_texts || IsLostAsANumber(cell) || SaysNone(cell) ||
                  (rows.size() <= kMaxCallRows && std::isnan(number) && !cell.empty());
  }
  if (!needs_texts) return series;
  series.texts.reserve(rows.size());
  for (const int row : rows) series.texts.emplace_back(table.Cell(row, column));
  return series;
}

// The column without its unit, if its filled cells are all like "2.5 mm".
std::optional<Column> WithoutUnit(const Table& table, int column, const std::vector<int>& rows) {
  Column bare;
  std::string_view unit;
  for (const int row : rows) {
    std::string_view cell = table.Cell(row, column);
    if (!MeansMissing(cell)) {
      const size_t end = cell.find_first_not_of("0123456789.,+- ");
      if (end == 0 || end == std::string_view::npos) return std::nullopt;
      // Grades and codes end in single letters too.
      if (unit.empty() && (cell[end - 1] == ' ' || cell.size() > end + 1) && IsUnit(cell.substr(end)))
        unit = cell.substr(end);
      if (cell.substr(end) != unit) return std::nullopt;
      cell = cell.substr(0, end);
    }
    bare.AddText(cell);
  }
  return unit.empty() ? std::nullopt : std::optional(std::move(bare));
}

void GiveTexts(Series& series) {
  if (!series.texts.empty()) return;
  std::vector<std::string> texts;
  texts.reserve(series.numbers.size());
  for (int row = 0; row < series.numbers.size(); ++row) texts.push_back(series.Text(row));
  series.texts = std::move(texts);
}

}  // namespace

std::string Series::Text(int row) const {
  if (!texts.empty()) return MeansMissing(texts[row]) ? "" : texts[row];
  return std::isnan(numbers[row]) ? "" : NumberText(numbers[row]);
}

std::string Series::Word(int row) const {
  return !texts.empty() && SaysNone(texts[row]) ? texts[row] : Text(row);
}

bool Series::IsWord(int row) const {
  return std::isnan(numbers[row]) && !texts.empty() && !MeansMissing(texts[row]);
}

bool Series::IsNan(int row) const { return !texts.empty() && absl::EqualsIgnoreCase(texts[row], "nan"); }

bool Series::IsNumeric() const {
  int64_t words = 0;
  for (int row = 0; row < texts.size(); ++row) words += IsWord(row) ? 1 : 0;
  return 4 * words <= std::ranges::count_if(numbers, [](double number) { return !std::isnan(number); });
}

absl::StatusOr<Frame> Frame::Read(const Table& table, InPercent in_percent) {
  const Header header = ReadHeader(table);
  Frame frame;
  frame.sources_[0].first = table.source();
  std::vector<int> rows;
  for (int row = header.first_data_row; row < table.rows(); ++row) {
    bool repeats_header = header.row.has_value();
    for (int c = 0; c < table.width() && repeats_header; ++c)
      repeats_header = table.Cell(row, c) == header.names[c];
    if (repeats_header) continue;
    rows.push_back(row);
    frame.source_rows_.push_back(table.source_row(row));
  }
  absl::flat_hash_map<std::string, int> seen;
  for (int c = 0; c < table.width(); ++c) {
    std::string name = header.names[c].empty() ? absl::StrCat("column ", c + 1) : header.names[c];
    if (name.size() > 1024)
      return InvalidArgument(table.source(), ": column ", c + 1, " has a name past the limit of 1,024 bytes");
    if (++seen[name] > 1)
      return InvalidArgument(table.source(), ": two columns are called ", Quoted(name),
                             "; give each its own name");
    Series& series = frame.columns_.emplace_back(ReadSeries(table, c, rows, name, in_percent));
    if (std::optional<Column> bare = series.IsNumeric() ? std::nullopt : WithoutUnit(table, c, rows)) {
      ASSIGN_OR_RETURN(const Table numbers,
                       Table::Make(frame.source(), {*std::move(bare)}, frame.source_rows_));
      series = ReadSeries(numbers, 0, frame.AllRows(), name, in_percent);
    }
  }
  return frame;
}

absl::StatusOr<Frame> Frame::Read(const google::protobuf::RepeatedPtrField<common::v1::Record>& records,
                                  InPercent in_percent, std::string source) {
  Frame frame;
  frame.sources_[0].first = std::move(source);
  const int rows = records.size();
  absl::flat_hash_map<std::string_view, int> places;
  absl::Status size;
  const auto cell = [&](std::string_view name, int row) -> Series* {
    if (!places.contains(name))
      size = CheckTableSize(rows, places.size() + 1, int64_t{64} * rows * places.size());
    if (!size.ok()) return nullptr;
    const auto [place, is_new] = places.try_emplace(name, places.size());
    if (is_new)
      frame.columns_.push_back(
          {std::string(name), std::vector<double>(rows, NAN), {}, std::vector<bool>(rows, true)});
    frame.columns_[place->second].absent[row] = false;
    return &frame.columns_[place->second];
  };
  for (int row = 0; row < rows; ++row) {
    frame.source_rows_.push_back(row + 1);
    for (const auto& [name, number] : records[row].numbers()) {
      if (Series* series = cell(name, row)) series->numbers[row] = number;
    }
  }
  for (int row = 0; row < rows; ++row) {
    for (const auto& [name, text] : records[row].texts()) {
      Series* series = cell(name, row);
      if (series == nullptr) break;
      GiveTexts(*series);
      series->texts[row] = Trimmed(text);
      if (text.find_first_of("0123456789") > 2) continue;
      Column one(series->name);
      one.AddText(text);
      ASSIGN_OR_RETURN(const Table table, Table::Make("", {std::move(one)}));
      series->numbers[row] = ReadSeries(table, 0, {0}, series->name, in_percent).numbers[0];
    }
  }
  RETURN_IF_ERROR(size);
  return frame;
}

absl::StatusOr<Frame> Frame::OfCall(const google::protobuf::RepeatedPtrField<common::v1::Record>& records,
                                    const common::v1::Table& table, InPercent in_percent) {
  if (records.empty() == table.columns().empty())
    return InvalidArgument("give the rows either as records or as a table");
  ASSIGN_OR_RETURN(const Table cells, Table::FromProto(table));
  if (std::max(records.size(), cells.rows() - ReadHeader(cells).first_data_row) > kMaxCallRows)
    return InvalidArgument("a call can have at most 100,000 rows");
  ASSIGN_OR_RETURN(Frame frame, records.empty() ? Read(cells, in_percent) : Read(records, in_percent));
  if (frame.rows() == 0) return InvalidArgument(frame.source(), " has no rows below its header");
  return frame;
}

std::vector<std::string> Frame::names() const {
  std::vector<std::string> all;
  std::ranges::transform(columns_, std::back_inserter(all), &Series::name);
  return all;
}

std::optional<int> Frame::Find(std::string_view name) const {
  const absl::StatusOr<int> found = Require(name);
  return found.ok() ? std::optional(*found) : std::nullopt;
}

absl::StatusOr<int> Frame::Require(std::string_view name) const {
  const auto exact = std::ranges::find(columns_, name, &Series::name);
  if (exact != columns_.end()) return exact - columns_.begin();
  return Header{.names = names()}.Require(name);
}

const std::string& Frame::SourceOf(int row) const {
  return std::prev(
             std::ranges::upper_bound(sources_, row, {}, [](const auto& source) { return source.second; }))
      ->first;
}

std::string Frame::Where(int row) const {
  return absl::StrCat(SourceOf(row), SourceOf(row).empty() ? "" : " ", "row ", source_rows_[row]);
}

void Frame::Append(const Frame& other) {
  if (columns_.empty()) return void(*this = other);
  for (Series& series : columns_) {
    const std::optional<int> place = other.Find(series.name);
    const Series* added = place ? &other.columns_[*place] : nullptr;
    const bool has_texts = !series.texts.empty() || (added != nullptr && !added->texts.empty());
    if (has_texts) GiveTexts(series);
    for (int row = 0; row < other.rows(); ++row) {
      series.numbers.push_back(added == nullptr ? NAN : added->numbers[row]);
      if (has_texts) series.texts.push_back(added == nullptr ? "" : added->Word(row));
    }
    series.absent.clear();
  }
  for (const auto& [name, first] : other.sources_) sources_.emplace_back(name, rows() + first);
  source_rows_.insert(source_rows_.end(), other.source_rows_.begin(), other.source_rows_.end());
}

void Frame::AddColumnsOf(const Frame& other) {
  if (columns_.empty()) return;
  for (const Series& series : other.columns_) {
    if (!Find(series.name)) columns_.push_back({series.name, std::vector<double>(rows(), NAN)});
  }
}

std::vector<int> Frame::AllRows() const {
  std::vector<int> all(rows());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

void Frame::KeepOnly(std::string_view column) {
  std::erase_if(columns_, [&](const Series& series) { return series.name != column; });
}

Frame Frame::Select(const std::vector<int>& rows) const {
  Frame chosen;
  for (const int row : rows) {
    chosen.sources_.emplace_back(SourceOf(row), chosen.rows());
    chosen.source_rows_.push_back(source_rows_[row]);
  }
  for (const Series& series : columns_) {
    Series& part = chosen.columns_.emplace_back(Series{series.name});
    for (const int row : rows) {
      part.numbers.push_back(series.numbers[row]);
      if (!series.texts.empty()) part.texts.push_back(series.texts[row]);
    }
  }
  return chosen;
}

common::v1::Table Frame::ToProto(int begin, int end) const {
  common::v1::Table part;
  part.set_source(SourceOf(begin));
  part.mutable_source_rows()->Add(source_rows_.begin() + begin, source_rows_.begin() + end);
  for (const Series& series : columns_) {
    common::v1::Column& column = *part.add_columns();
    column.set_name(series.name);
    column.mutable_numbers()->Add(series.numbers.begin() + begin, series.numbers.begin() + end);
    if (!series.texts.empty())
      column.mutable_texts()->Add(series.texts.begin() + begin, series.texts.begin() + end);
  }
  return part;
}

Frame Frame::FromProto(const common::v1::Table& part) {
  Frame frame;
  frame.sources_[0].first = part.source();
  frame.source_rows_.assign(part.source_rows().begin(), part.source_rows().end());
  for (const common::v1::Column& column : part.columns()) {
    Series& series = frame.columns_.emplace_back(Series{column.name(),
                                                        {column.numbers().begin(), column.numbers().end()},
                                                        {column.texts().begin(), column.texts().end()}});
    series.numbers.resize(frame.rows(), NAN);
    if (!series.texts.empty()) series.texts.resize(frame.rows());
  }
  return frame;
}

absl::StatusOr<Table> Frame::ToTable() const {
  std::vector<Column> columns;
  for (const Series& series : columns_) {
    Column& column = columns.emplace_back(series.name);
    for (int row = 0; row < rows(); ++row) {
      const bool is_number =
          !std::isnan(series.numbers[row]) && (series.texts.empty() || !IsLostAsANumber(series.texts[row]));
      is_number ? column.AddNumber(series.numbers[row]) : column.AddText(series.Word(row));
    }
  }
  return Table::Make(source(), std::move(columns));
}

absl::Status RequireColumns(const Frame& rows, std::vector<std::string> needed) {
  std::erase_if(needed, [&](const std::string& name) { return rows.Find(name).has_value(); });
  return needed.empty() ? absl::OkStatus()
                        : InvalidArgument("it lacks columns of the dataset: ", ListChoices(needed));
}

}  // namespace tundish::datasets
