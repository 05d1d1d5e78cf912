#include "common/table/header.h"
#include "common/table_readers/read_table.h"
#include "tests/support/fixtures.h"
#include "tests/support/saved_files.h"

namespace tundish::test {
namespace {

using table_readers::ReadTable;
using table_readers::ReadTableFile;

auto Refused(const std::string& words) { return FailsWith(absl::StatusCode::kInvalidArgument, words); }

std::string Workbook(const std::vector<std::string>& sheets) {
  return Xlsx(std::vector<Content>(sheets.begin(), sheets.end()));
}

TEST(Xlsx, ReadsEveryKindOfCell) {
  const Table table = Must(ReadTable("w", Workbook({R"(<row r="3">
      <c t="s"><v>0</v></c><c t="inlineStr"><is><t>in</t></is></c><c t="str"><f>A1</f><v>cached</v></c><c t="b"><v>1</v></c>
      <c r="F3" s="1"><v>45351.5</v></c><c s="2"><v>42</v></c><c s="3"><v>2.5</v></c><c s="4"><v>0.07</v></c></row>)"})));
  EXPECT_EQ(RowsOf(table),
            (Rows{{"偏析", "in", "cached", "TRUE", "", "2024-02-29 12:00:00", "00042", "2.5", "7%"}}));
  EXPECT_EQ(table.column(7).TypedNumber(0), 2.5);
  EXPECT_EQ(table.source_row(0), 3);
}

TEST(Xlsx, GivesAMergedCellToEachOfItsRows) {
  const std::string sheet = R"(<row><c t="s"><v>0</v></c><c><v>1</v></c></row><row><c/><c><v>2</v></c></row>
                               <row><c/><c><v>3</v></c></row><mergeCell ref="A1:A2"/>)";
  EXPECT_EQ(RowsOf(Must(ReadTable("w", Workbook({sheet})))), (Rows{{"偏析", "1"}, {"偏析", "2"}, {"", "3"}}));
}

TEST(Xlsx, AsksWhichSheetOnlyIfSeveralHaveCells) {
  const std::string one = "<row><c><v>1</v></c></row>";
  const std::string two = "<row><c><v>2</v></c></row>";
  EXPECT_EQ(RowsOf(Must(ReadTable("w", Workbook({"", two})))), Rows{{"2"}});
  EXPECT_THAT(ReadTable("w", Workbook({one, two})), Refused("--sheet: \"s1\", \"s2\""));
  EXPECT_EQ(RowsOf(Must(ReadTable("w", Workbook({one, two}), {.sheet = "S2"}))), Rows{{"2"}});
}

TEST(Xlsx, RefusesWhatItCannotReadRight) {
  EXPECT_THAT(ReadTable("w", Workbook({"<row><c><f>1+1</f></c></row>"})), Refused("never calculated"));
  EXPECT_THAT(ReadTable("w", Workbook({"<row><c t=\"s\"><v>9</v></c></row>"})), Refused("damaged"));
  EXPECT_THAT(ReadTable("w", Workbook({"<row>"})), Refused("damaged"));
  EXPECT_THAT(ReadTable("w", Workbook({""}).substr(0, 200)), Refused("cut short"));
}

TEST(Xlsx, ReadsAMillsOwnWorkbook) {
  NEED_DATA("property/raw/plate_c.xlsx");
  const Table table = Must(ReadTableFile(DataPath("property/raw/plate_c.xlsx")));
  const int carbon = Must(ReadHeader(table).Require("C"));
  EXPECT_THAT(table.column(carbon).TypedNumber(table.rows() - 1),
              testing::Optional(testing::DoubleNear(0.15, 0.15)));
}

// Both files hold the rows below, and were written by xlwt and by pyarrow.
TEST(BinaryFormats, GiveTheCellsThatWereWritten) {
  const Table xls = Must(ReadTableFile(SourcePath("tests/fuzz/inputs/xls/facts.xls")));
  EXPECT_EQ(RowsOf(xls), (Rows{{"head", "relation", "tail", "weight"},
                               {"007", "causes", "偏析", "0.1"},
                               {"b", "causes", "c", ""}}));
  const Table parquet = Must(ReadTableFile(SourcePath("tests/fuzz/inputs/parquet/facts.parquet")));
  EXPECT_EQ(parquet.column(3).name(), "weight");
  EXPECT_EQ(RowsOf(parquet), (Rows{{"007", "causes", "偏析", "0.1"}, {"b", "causes", "c", ""}}));
}

// Both were saved by Gnumeric, with a hidden sheet first. The later one has a text that spans two records.
TEST(Xls, ReadsFormulasFormatsAndMergedCellsAsXlsxDoes) {
  std::string long_text;
  for (int i = 0; i < 2500; ++i) long_text += "偏析";
  for (const auto& [name, text] :
       {std::pair<std::string, std::string>("excel95.xls", "Öl"), {"excel97.xls", long_text}}) {
    const std::filesystem::path file = SourcePath("tests/fuzz/inputs/xls") / name;
    EXPECT_EQ(RowsOf(Must(ReadTableFile(file))),
              (Rows{{"mode", "id", "day", "share", "twice", "text", "truth"},
                    {"Verschleiß", "00042", "2024-02-29 12:00:00", "0.16%", "84", "Verschleiß!", "TRUE"},
                    {"Verschleiß", "00007", "", "", "#DIV/0!", text, "FALSE"},
                    {"", "00001", "", "", "-2.25", "", ""}}));
    EXPECT_EQ(RowsOf(Must(ReadTableFile(file, {.sheet = "lists"}))), Rows{{"hidden"}});
  }
}

TEST(OtherKindsOfFile, AreRefusedByTheirNames) {
  EXPECT_THAT(ReadTable("w.xls", "\r\n<HTML><table><tr><td>a,b,c"), Refused("a web page"));
  EXPECT_THAT(ReadTable("w.xls", Encoded("<?xml version=\"1.0\"?><Workbook>", "UTF-16")), Refused("XML"));
  EXPECT_THAT(ReadTable("w.zip", Zip({{"w.csv", {"a,b"}}})), Refused("unpack it"));
  EXPECT_THAT(table_readers::ReadText("r", R"({\rtf1 Dirt causes laps.})"), Refused("Rich Text"));
  EXPECT_THAT(table_readers::ReadText("r", "%PDF-1.7\n%\xE2\xE3"), Refused("PDF"));
  EXPECT_THAT(table_readers::ReadText("r", Zip({{"word/document.xml", {"<w/>"}}})), Refused("Office"));
}

TEST(BinaryFormats, AreRefusedWhenCutShort) {
  for (const char* name : {"xls/facts.xls", "parquet/facts.parquet"}) {
    const std::string bytes = Must(ReadFile(SourcePath("tests/fuzz/inputs") / name));
    EXPECT_THAT(ReadTable(name, bytes.substr(0, bytes.size() / 2)), Refused("damaged"));
  }
}

}  // namespace
}  // namespace tundish::test
