#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>

#include <charconv>

#include "common/base/limits.h"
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

// What the texts of a coded column come to, once each is spelled out.
int64_t CodedBytes(const arrow::Array& array) {
  if (array.type_id() != arrow::Type::DICTIONARY) return 0;
  const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
  if (!arrow::is_binary_like(coded.dictionary()->type_id())) return 0;
  const auto& texts = static_cast<const arrow::BinaryArray&>(*coded.dictionary());
  int64_t bytes = 0;
  for (int64_t row = 0; row < coded.length(); ++row)
    bytes += coded.IsNull(row) ? 0 : texts.value_length(coded.GetValueIndex(row));
  return bytes;
}

// Checks what the file says of its size, and settles how to read it without unpacking much at once.
absl::StatusOr<parquet::ArrowReaderProperties> PlanReading(const parquet::FileMetaData& file) {
  RETURN_IF_ERROR(CheckTableSize(file.num_rows(), file.num_columns(), 0));
  parquet::ArrowReaderProperties plan;
  plan.set_batch_size(4096);
  plan.set_pre_buffer(false);
  const auto add = [](int64_t& sum, int64_t part) {
    return sum += std::clamp<int64_t>(part, 0, INT64_C(1) << 40);
  };
  int64_t bytes = 0, listed = 0;
  for (int c = 0; c < file.num_columns(); ++c) {
    bool has_dictionary = false, has_deltas = false;
    for (int group = 0; group < file.num_row_groups(); ++group) {
      const auto chunk = file.RowGroup(group)->ColumnChunk(c);
      if (file.schema()->Column(c)->max_repetition_level() > 0) add(listed, chunk->num_values());
      RETURN_IF_ERROR(CheckTableSize(listed, 0, add(bytes, chunk->total_uncompressed_size())));
      for (const parquet::Encoding::type encoding : chunk->encodings()) {
        using enum parquet::Encoding::type;
        has_dictionary = has_dictionary || encoding == PLAIN_DICTIONARY || encoding == RLE_DICTIONARY;
        has_deltas = has_deltas || encoding == DELTA_BYTE_ARRAY || encoding == DELTA_LENGTH_BYTE_ARRAY;
      }
    }
    // Either way one long text can stand for every row's. Arrow cannot keep deltas as a dictionary.
    plan.set_read_dictionary(c, has_dictionary && !has_deltas);
    if (has_deltas || file.schema()->Column(c)->type_length() > 1024) plan.set_batch_size(16);
  }
  return plan;
}

absl::StatusOr<Table> Read(std::string_view name, std::string_view bytes) {
  parquet::arrow::FileReaderBuilder builder;
  RETURN_IF_ERROR(FromArrow(
      builder.Open(std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes)))));
  ASSIGN_OR_RETURN(const parquet::ArrowReaderProperties plan, PlanReading(*builder.raw_reader()->metadata()));
  ASSIGN_OR_RETURN(const auto file, FromArrow(builder.properties(plan)->Build()));
  ASSIGN_OR_RETURN(const auto batches, FromArrow(file->GetRecordBatchReader()));
  std::vector<Column> columns;
  const auto schema = batches->schema();
  for (const auto& field : schema->fields()) columns.emplace_back(Printable(field->name()));
  for (int64_t size = 0;;) {
    ASSIGN_OR_RETURN(const auto batch, FromArrow(batches->Next()));
    if (batch == nullptr) return Table::Make(std::string(name), std::move(columns));
    RETURN_IF_ERROR(FromArrow(batch->ValidateFull()));
    for (int c = 0; c < columns.size(); ++c) {
      const std::shared_ptr<arrow::Array> array = batch->column(c);
      Column& column = columns[c];
      RETURN_IF_ERROR(
          CheckTableSize(column.size() + array->length(), columns.size(), size + CodedBytes(*array)));
      for (int64_t row = 0; row < array->length(); ++row) {
        RETURN_IF_ERROR(AddCell(*array, row, column));
        size += column.Text(column.size() - 1).size();
        if (size > kMaxFileBytes) return CheckTableSize(0, 0, size);
      }
    }
  }
}

}  // namespace

absl::StatusOr<Table> ReadParquet(std::string_view name, std::string_view bytes) {
  try {
    return Read(name, bytes);
  } catch (const std::exception& error) {
    return FromArrow(arrow::Status::Invalid(error.what()));
  }
}

}  // namespace tundish::table_readers
