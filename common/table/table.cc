#include "common/table/table.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "common/base/crypto.h"
#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish {
namespace {

int LengthOf(const common::v1::Column& column) {
  return std::max(column.texts_size(), column.numbers_size());
}

absl::Status CheckShape(const common::v1::Table& part, int rows) {
  const auto fits = [rows](int size) { return size == 0 || size == rows; };
  for (int c = 0; c < part.columns_size(); ++c) {
    const common::v1::Column& column = part.columns(c);
    if (LengthOf(column) != rows || !fits(column.texts_size()) || !fits(column.numbers_size())) {
      return InvalidArgument("table column ", c + 1, " has ", column.texts_size(), " texts and ",
                             column.numbers_size(), " numbers, but the table has ", Counted(rows, "row"));
    }
  }
  if (!fits(part.source_rows_size()) ||
      std::ranges::any_of(part.source_rows(), [](int row) { return row < 1; })) {
    return InvalidArgument("table.source_rows needs one number, from 1, for each of ", Counted(rows, "row"));
  }
  if (part.source().size() > kMaxNameBytes || part.source().find('\0') != std::string::npos) {
    return InvalidArgument("table.source must be text of at most ", kMaxNameBytes, " bytes");
  }
  return absl::OkStatus();
}

int64_t BytesOf(const std::vector<Column>& columns) {
  int64_t bytes = 0;
  for (const Column& column : columns) bytes += column.bytes();
  return bytes;
}

}  // namespace

std::optional<double> Column::TypedNumber(int row) const {
  if (row >= numbers_.size() || std::isnan(numbers_[row])) return std::nullopt;
  return numbers_[row];
}

void Column::AddNumber(double number) {
  if (std::isnan(number)) return AddText("");
  numbers_.resize(size(), NAN);
  numbers_.push_back(number);
  AddText(NumberText(number));
}

std::string NumberText(double number) {
  char text[32];
  // Whole numbers are often identifiers, which must not turn into 1e+06.
  const bool whole = number == std::trunc(number) && std::abs(number) < 1e18;
  return {text, whole ? std::to_chars(text, std::end(text), static_cast<int64_t>(number)).ptr
                      : std::to_chars(text, std::end(text), number).ptr};
}

double AsWritten(float number) {
  char text[32];
  double value = NAN;
  std::from_chars(text, std::to_chars(text, std::end(text), number).ptr, value);
  return value;
}

absl::Status CheckTableSize(int64_t rows, int64_t columns, int64_t bytes) {
  if (columns > kMaxColumns) return InvalidArgument("a table can have at most 2,000 columns");
  if (rows > kMaxRows) return InvalidArgument("a table can have at most 20 million rows");
  if (rows > 0 && rows * columns > kMaxCells)
    return InvalidArgument("a table can have at most 500 million cells");
  if (bytes > kMaxFileBytes) return InvalidArgument("a file can hold at most 2 GiB after decompression");
  return absl::OkStatus();
}

absl::StatusOr<Table> Table::Make(std::string source, std::vector<Column> columns,
                                  std::vector<int32_t> source_rows) {
  const int rows = columns.empty() ? 0 : columns[0].size();
  RETURN_IF_ERROR(CheckTableSize(rows, columns.size(), BytesOf(columns)));
  if (source_rows.empty()) {
    source_rows.resize(rows);
    std::iota(source_rows.begin(), source_rows.end(), 1);
  }
  if (std::ranges::any_of(columns,
                          [&](const Column& column) { return column.size() != source_rows.size(); })) {
    return absl::InternalError("a table's columns differ in length");
  }
  Table table;
  table.source_ = std::move(source);
  table.columns_ = std::move(columns);
  table.source_rows_ = std::move(source_rows);
  return table;
}

absl::StatusOr<Table> Table::FromProto(const common::v1::Table& proto) {
  Table table;
  RETURN_IF_ERROR(table.Append(proto));
  return table;
}

absl::Status Table::Append(const common::v1::Table& part) {
  if (source_.empty()) source_ = part.source();
  const int added = part.columns().empty() ? 0 : LengthOf(part.columns(0));
  RETURN_IF_ERROR(CheckShape(part, added));
  if (part.columns().empty()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckTableSize(rows() + added, part.columns_size(), 0));
  if (columns_.empty()) {
    for (const common::v1::Column& column : part.columns()) columns_.emplace_back(column.name());
  }
  if (part.columns_size() != width()) {
    return InvalidArgument("a part of the table has ", part.columns_size(), " columns, but the first had ",
                           width());
  }
  for (int c = 0; c < width(); ++c) {
    const common::v1::Column& column = part.columns(c);
    if (!column.name().empty() && column.name() != columns_[c].name()) {
      return InvalidArgument("column ", c + 1, " is ", Quoted(column.name()),
                             " in one part of the table and ", Quoted(columns_[c].name()), " in the first");
    }
    // Room for the rest of a stream, judged by its first part, spares copying the column as it grows.
    if (rows() == 0 && added > 0 && part.total_rows() > added &&
        CheckTableSize(part.total_rows(), width(), 0).ok()) {
      columns_[c].offsets_.reserve(part.total_rows() + 1);
      columns_[c].bytes_.reserve(
          std::min<int64_t>(column.ByteSizeLong() * part.total_rows() / added, kMaxFileBytes / width()));
    }
    for (int row = 0; row < added; ++row) {
      if (column.numbers().empty() || (!column.texts().empty() && !column.texts(row).empty())) {
        columns_[c].AddText(column.texts(row));
      } else {
        columns_[c].AddNumber(column.numbers(row));
      }
    }
  }
  for (int row = 0; row < added; ++row) {
    source_rows_.push_back(part.source_rows().empty() ? rows() + 1 : part.source_rows(row));
  }
  return CheckTableSize(rows(), width(), BytesOf(columns_));
}

int Table::ToProto(common::v1::Table& part, int begin, int end, int64_t max_bytes) const {
  end = std::min(end, rows());
  int stop = begin;
  for (int64_t bytes = 0; stop < end && bytes < max_bytes; ++stop) {
    for (const Column& column : columns_) bytes += column.Text(stop).size() + 2;
  }
  // Reused strings keep their memory, which spares a stream an allocation for each cell.
  part.Clear();
  part.set_source(source_);
  part.set_total_rows(rows());
  part.mutable_source_rows()->Add(source_rows_.begin() + begin, source_rows_.begin() + stop);
  for (const Column& column : columns_) {
    common::v1::Column& out = *part.add_columns();
    out.set_name(column.name());
    for (int row = begin; row < stop; ++row) {
      const std::optional<double> number = column.TypedNumber(row);
      out.add_texts(number ? "" : column.Text(row));
      if (!number) continue;
      if (out.numbers().empty()) out.mutable_numbers()->Resize(stop - begin, NAN);
      out.set_numbers(row - begin, *number);
    }
  }
  return stop;
}

bool Table::named() const {
  return std::ranges::any_of(columns_, [](const Column& column) { return !column.name().empty(); });
}

std::string_view Table::Cell(int row, int column) const { return Trimmed(columns_[column].Text(row)); }

int Table::FilledCells(int row) const {
  int filled = 0;
  for (int c = 0; c < width(); ++c) filled += Cell(row, c).empty() ? 0 : 1;
  return filled;
}

std::string Table::Where(int row) const { return absl::StrCat(source(), " row ", source_row(row)); }

std::string Table::Sha256Hex() const {
  Sha256 hash;
  hash.Add({reinterpret_cast<const char*>(source_rows_.data()), source_rows_.size() * sizeof(int32_t)});
  for (const Column& column : columns_) {
    hash.Add(absl::StrCat(column.name_.size(), ":", column.name_));
    hash.Add(
        {reinterpret_cast<const char*>(column.offsets_.data()), column.offsets_.size() * sizeof(uint32_t)});
    hash.Add(column.bytes_);
  }
  return std::move(hash).Hex();
}

}  // namespace tundish
