#include <arrow/api.h>
#include <arrow/io/memory.h>
#include <parquet/arrow/writer.h>

#include "common/base/limits.h"
#include "tests/limits/trials.h"
#include "tests/support/saved_files.h"

namespace tundish::test {
namespace {

Trial Bomb(std::string name, std::string refusal, std::function<std::string()> bytes) {
  return {std::move(name), 0, std::move(refusal), [bytes = std::move(bytes)](const Bench& bench, int64_t) {
            return Import("bomb", bench.File(bytes()));
          }};
}

// One text in every row, stored once.
std::string ParquetOf(const std::string& text, int64_t rows) {
  const auto filled = [](const arrow::Scalar& value, int64_t count) {
    return arrow::MakeArrayFromScalar(value, count).ValueOrDie();
  };
  const auto column = arrow::DictionaryArray::FromArrays(filled(arrow::Int8Scalar(0), rows),
                                                         filled(arrow::StringScalar(text), 1))
                          .ValueOrDie();
  const auto table = arrow::Table::Make(arrow::schema({arrow::field("head", column->type())}), {column});
  const auto file = arrow::io::BufferOutputStream::Create().ValueOrDie();
  const auto properties = parquet::WriterProperties::Builder().dictionary_pagesize_limit(1 << 30)->build();
  PARQUET_THROW_NOT_OK(
      parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), file, rows, properties));
  return file->Finish().ValueOrDie()->ToString();
}

std::string Entities() {
  std::string xml = R"(<!DOCTYPE s [<!ENTITY e0 "ha">)";
  for (int i = 1; i <= 40; ++i) absl::StrAppendFormat(&xml, R"(<!ENTITY e%d "&e%d;&e%d;">)", i, i - 1, i - 1);
  return xml + "]><s><si><t>&e40;</t></si></s>";
}

Content LongSharedString() { return {"<s><si><t>", "x", 1 << 20, "</t></si></s>"}; }

}  // namespace

std::vector<Trial> QuickBombs() {
  return {
      Bomb("xlsx of 3 GiB", "2 GiB", [] { return Xlsx({{"", "<row/>", 1 << 29}}); }),
      Bomb("xlsx with entities", "document type",
           [] { return Xlsx({{}}, {{"xl/strings.xml", {Entities()}}}); }),
      Bomb("xlsx nested", "100 levels", [] { return Xlsx({{"", "<a>", 1 << 28}}); }),
      Bomb("xlsx with a cell of 1 GiB", "16 MiB a row", [] { return Xlsx({{"<row><c><v>", "1", 1 << 30}}); }),
      Bomb("xlsx with an attribute of 1 GiB", "16 MiB a row",
           [] { return Xlsx({{"<row r=\"", "1", 1 << 30}}); }),
      Bomb("xlsx with a far cell",
           "row 1048576 has a cell in column 16384: a table can have at most 2,000 columns",
           [] { return Xlsx({{R"(<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>)"}}); }),
      Bomb("xlsx of sparse cells", "500 million cells",
           [] {
             return Xlsx(
                 {{"", "<row><c><v>1</v></c></row>", 250'001, R"(<row><c r="BXX1"><v>1</v></c></row>)"}});
           }),
  };
}

std::vector<Trial> LargeBombs() {
  return {
      Bomb("gzip of 100 GiB", "2 GiB",
           [] { return Gzip({"", "a,b," + std::string(1019, 'c') + "\n", 100 << 20}); }),
      Bomb("gzip of line breaks", "20 million rows", [] { return Gzip({"a,b,c\n", "\n", 1 << 30}); }),
      Bomb("gzip of commas", "500 million cells",
           [] { return Gzip({"a,b\n", std::string(1999, ',') + "\n", 1'000'000}); }),
      Bomb("gzip of quoted cells", "500 million cells",
           [] { return Gzip({"a,b\n", Joined(1999, [](int64_t) { return "\"\","; }) + "\n", 300'000}); }),
      Bomb("gzip of one row", "16 MiB a row", [] { return Gzip({"", "a,", 1 << 29}); }),
      Bomb("xlsx of styles", "2 million",
           [] { return Xlsx({{}}, {{"xl/styles.xml", {"<cellXfs>", "<xf/>", 1 << 28}}}); }),
      Bomb("xlsx of one shared string", "2 GiB",
           [] {
             return Xlsx({{"", R"(<row><c t="s"><v>0</v></c></row>)", 1 << 20}},
                         {{"xl/strings.xml", LongSharedString()}});
           }),
      Bomb("xlsx of one merged cell", "2 GiB",
           [] {
             return Xlsx({{R"(<row><c t="s"><v>0</v></c></row>)", "<row><c/><c><v>1</v></c></row>", 1 << 20,
                           R"(<mergeCell ref="A1:A1048576"/>)"}},
                         {{"xl/strings.xml", LongSharedString()}});
           }),
      Bomb("Parquet of one long text", "2 GiB",
           [] { return ParquetOf(std::string(15 << 20, 'x'), 100'000); }),
      Bomb("Parquet of many rows", "20 million rows", [] { return ParquetOf("x", kMaxRows + 1); }),
  };
}

}  // namespace tundish::test
