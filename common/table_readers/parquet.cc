#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>

#include <charconv>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table_readers/arrow_status.h"
#include "common/table_readers/formats.h"

namespace tundish::table_readers {
namespace {

absl::Status AddCell(const arrow::Array& array, int64_t row, Column& column) {
  if (array.IsNull(row)) {
    column.AddText("");
  } else if (array.type_id() == arrow::Type::STRING) {
    column.AddText(static_cast<const arrow::StringArray&>(array).GetView(row));
  } else if (array.type_id() == arrow::Type::DOUBLE) {
    column.AddNumber(static_cast<const arrow::DoubleArray&>(array).Value(row));
  } else if (array.type_id() == arrow::Type::DICTIONARY) {
    const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
    return AddCell(*coded.dictionary(), coded.GetValueIndex(row), column);
  } else {
    ASSIGN_OR_RETURN(const auto scalar, FromArrow(array.GetScalar(row)));
    const std::string text = scalar->ToString();
    // By way of text, a float's 0.1 stays 0.1. A long integer is an identifier that a double would change.
    const bool is_number = arrow::is_floating(array.type_id()) || arrow::is_decimal(array.type_id()) ||
                           (arrow::is_integer(array.type_id()) && text.size() <= 15);
    double number = 0;
    if (is_number && std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc()) {
      column.AddNumber(number);
    } else {
      column.AddText(arrow::is_string(array.type_id()) ? text : Printable(text));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Table> Read(std::string_view name, std::string_view bytes) {
  const auto source = std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
  ASSIGN_OR_RETURN(const auto file,
                   FromArrow(parquet::arrow::OpenFile(source, arrow::default_memory_pool())));
  const auto metadata = file->parquet_reader()->metadata();
  int64_t size = 0;
  for (int group = 0; group < metadata->num_row_groups(); ++group)
    size += metadata->RowGroup(group)->total_byte_size();
  RETURN_IF_ERROR(CheckTableSize(metadata->num_rows(), metadata->num_columns(), size));

  file->set_batch_size(4096);
  ASSIGN_OR_RETURN(const auto batches, FromArrow(file->GetRecordBatchReader()));
  std::vector<Column> columns;
  const auto schema = batches->schema();
  for (const auto& field : schema->fields()) columns.emplace_back(Printable(field->name()));
  while (true) {
    ASSIGN_OR_RETURN(const auto batch, FromArrow(batches->Next()));
    if (batch == nullptr) return Table::Make(std::string(name), std::move(columns));
    RETURN_IF_ERROR(FromArrow(batch->ValidateFull()));
    size = 0;
    for (int c = 0; c < columns.size(); ++c) {
      const std::shared_ptr<arrow::Array> array = batch->column(c);
      for (int64_t row = 0; row < array->length(); ++row) RETURN_IF_ERROR(AddCell(*array, row, columns[c]));
      size += columns[c].bytes();
      RETURN_IF_ERROR(CheckTableSize(columns[c].size(), columns.size(), size));
    }
  }
}

}  // namespace

absl::StatusOr<Table> ReadParquet(std::string_view name, std::string_view bytes) {
  try {
    return Read(name, bytes);
  } catch (const parquet::ParquetException& error) {
    return FromArrow(arrow::Status::Invalid(error.what()));
  }
}

}  // namespace tundish::table_readers
