#include "common/table/csv_writer.h"
#include "common/table/header.h"
#include "common/table/numbers.h"
#include "common/table/table_stream.h"
#include "tests/support/fixtures.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::test {
namespace {

using absl::StatusCode;
using graph::v1::ImportTableRequest;
using testing::ElementsAre;
using testing::IsNan;

absl::StatusOr<NumberColumn> NumbersOf(const std::vector<std::string>& cells) {
  Rows rows;
  rows.reserve(cells.size());
  for (const std::string& cell : cells) rows.push_back({cell});
  return ParseNumbers(TableOf(rows), 0, 0);
}

absl::StatusOr<Table> Receive(std::vector<ImportTableRequest> parts) {
  ImportTableRequest first;
  size_t next = 0;
  return ReceiveTable(first, [&](google::protobuf::Message& part) -> absl::StatusOr<bool> {
    if (next < parts.size()) part.CopyFrom(parts[next]);
    return next++ < parts.size();
  });
}

TEST(Numbers, ReadsDecimalCommasAndGroupsAsTheColumnShowsThem) {
  EXPECT_THAT(Must(NumbersOf({"0,5", "1,234", "1.200,5", "2\u202F000", "−3", "12,5-"})).values,
              ElementsAre(0.5, 1.234, 1200.5, 2000, -3, -12.5));
  EXPECT_THAT(Must(NumbersOf({"０．５", "1,234", "1e-3", "50 %"})).values,
              ElementsAre(0.5, 1234, 0.001, 0.5));
}

TEST(Numbers, RefusesToGuessWhatALoneCommaMeans) {
  EXPECT_THAT(NumbersOf({"7", "1,234"}),
              FailsWith(StatusCode::kInvalidArgument, "row 2, column 1: \"1,234\" could be 1234 or 1.234"));
}

TEST(Numbers, TellsMissingCellsFromUnreadableOnes) {
  const NumberColumn column = Must(NumbersOf({"1", "n/a", "", "87O", "inf"}));
  EXPECT_THAT(column.values, ElementsAre(1, IsNan(), IsNan(), IsNan(), IsNan()));
  EXPECT_THAT(column.unreadable_rows, ElementsAre(3, 4));
}

TEST(Header, IsFoundBelowATitleAndAboveUnits) {
  const Header header = ReadHeader(
      TableOf({{"Mill report"}, {"Coil ID", "FT", "CT"}, {"-", "[°C]", "(°C)"}, {"007", "870", "600"}}));
  EXPECT_EQ(header.first_data_row, 3);
  EXPECT_EQ(Must(header.Require("coil_id")), 0);
  EXPECT_THAT(header.Require("YS"),
              FailsWith(StatusCode::kInvalidArgument, "there are: \"Coil ID\", \"FT\", \"CT\""));
}

TEST(Header, JoinsTwoRowsThatShareTheNaming) {
  using Names = std::vector<std::string>;
  EXPECT_EQ(ReadHeader(TableOf({{"id", "Chemistry", "", "Yield", "", "Tensile", ""},
                                {"", "C", "N", "min", "max", "min", "max"},
                                {"a", "0.1", "0.004", "355", "400", "470", "630"}}))
                .names,
            (Names{"id", "C", "N", "Yield min", "Yield max", "Tensile min", "Tensile max"}));
  EXPECT_EQ(
      ReadHeader(
          TableOf({{"id", "Chemistry"}, {"", "C", "Si", "Mn", "P", "S"}, {"a", "1", "2", "3", "4", "5"}}))
          .names,
      (Names{"id", "C", "Si", "Mn", "P", "S"}));
  // A column without a name, whose first value is missing.
  EXPECT_EQ(ReadHeader(TableOf({{"id", "grade", ""}, {"a", "x", "n/a"}, {"b", "y", "2"}})).first_data_row, 1);
}

TEST(Header, MayBeUnderlined) {
  EXPECT_EQ(ReadHeader(TableOf({{"id", "grade"}, {"--", "-----"}, {"a", "x"}})).first_data_row, 2);
}

TEST(Csv, KeepsFormulasFromRunningButLeavesNumbersAlone) {
  Column text("name");
  Column number("value");
  for (const char* cell : {"=1+1", "'@x", "a \"b\", c"}) {
    text.AddText(cell);
    number.AddNumber(-1e6);
  }
  EXPECT_EQ(ToCsv(Must(Table::Make("", {text, number}))),
            "name,value\n'=1+1,-1000000\n''@x,-1000000\n\"a \"\"b\"\", c\",-1000000\n");
}

TEST(Table, RefusesColumnsOfDifferentLengths) {
  EXPECT_THAT(
      Table::FromProto(Proto<common::v1::Table>("columns { texts: ['a', 'b'] } columns { numbers: 1 }")),
      FailsWith(StatusCode::kInvalidArgument, "column 2"));
}

TEST(TableStream, ArrivesWholeOrNotAtAll) {
  const Table table = TableOf(Rows(3000, {std::string(500, 'x'), "y"}));
  std::vector<ImportTableRequest> parts;
  ImportTableRequest message;
  SendTable(table, message, [&](const google::protobuf::Message& part) {
    parts.emplace_back().CopyFrom(part);
    return true;
  });
  ASSERT_GT(parts.size(), 2);
  EXPECT_EQ(Must(Receive(parts)).Sha256Hex(), table.Sha256Hex());
  parts.pop_back();
  EXPECT_THAT(Receive(parts), FailsWith(StatusCode::kInvalidArgument, "total_rows is 3000"));
}

TEST(TableStream, RefusesTooManyRowsBeforeTheyCome) {
  EXPECT_THAT(Receive({Proto<ImportTableRequest>("table { total_rows: 20000001 }")}),
              FailsWith(StatusCode::kInvalidArgument, "20 million rows"));
}

}  // namespace
}  // namespace tundish::test
