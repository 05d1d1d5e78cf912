#include "tools/cli/file_rows.h"

#include "common/base/text.h"

namespace tundish::cli {

absl::StatusOr<FileRows> FileRows::Read(const Context& context, const std::string& file) {
  ASSIGN_OR_RETURN(Table table, context.ReadFile(file));
  Header header = ReadHeader(table);
  if (header.first_data_row >= table.rows())
    return InvalidArgument(table.source(), " has no rows below its header");
  return FileRows{std::move(table), std::move(header)};
}

int FileRows::Fill(common::v1::Table& part, int begin, int most) const {
  const int first = header.first_data_row + begin;
  const int end = table.ToProto(part, first, first + most, 16 << 20);
  for (int c = 0; c < part.columns_size(); ++c) part.mutable_columns(c)->set_name(header.names[c]);
  return end - header.first_data_row;
}

absl::Status FileRows::FillOne(common::v1::Table& part, int row) const {
  if (row < 1 || row > count())
    return InvalidArgument("--row is ", row, ", and ", table.source(), " has ", Counted(count(), "data row"));
  Fill(part, row - 1, 1);
  return absl::OkStatus();
}

int RowsWith(const Table& answers, std::string_view column) {
  const int place = *ReadHeader(answers).Find({column});
  int count = 0;
  for (int row = 0; row < answers.rows(); ++row) {
    const bool is_first = row == 0 || answers.Cell(row, 0) != answers.Cell(row - 1, 0);
    count += is_first && !answers.Cell(row, place).empty() ? 1 : 0;
  }
  return count;
}

absl::Status PrintAnswers(const Context& context, const Table& answers) {
  if (context.format() != Format::kTable) return context.Print(answers, context.format());
  std::vector<Column> columns;
  for (int c = 0; c < answers.width(); ++c) {
    if (answers.column(c).bytes() > 0) columns.push_back(answers.column(c));
  }
  ASSIGN_OR_RETURN(const Table filled, Table::Make("", std::move(columns)));
  return context.Print(filled, Format::kTable);
}

}  // namespace tundish::cli
