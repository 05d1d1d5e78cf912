#include <zip.h>

#include "common/table/header.h"
#include "common/table_readers/read_table.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

using table_readers::ReadTable;
using table_readers::ReadTableFile;

auto Refused(const std::string& words) { return FailsWith(absl::StatusCode::kInvalidArgument, words); }

// Its sheets are called s1, s2…
std::string Workbook(const std::vector<std::string>& sheets) {
  std::string list;
  std::string relationships = R"(<Relationship Id="a" Type="x/sharedStrings" Target="strings.xml"/>
                                 <Relationship Id="b" Type="x/styles" Target="/xl/styles.xml"/>)";
  std::map<std::string, std::string> parts = {
      {"xl/strings.xml", "<sst><si><r><t>偏</t></r><r><t>析</t></r><rPh><t>へんせき</t></rPh></si></sst>"},
      {"xl/styles.xml",
       R"(<s><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="0 &quot;mm&quot;"/>
          <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
          <cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></s>)"}};
  for (int i = 1; i <= sheets.size(); ++i) {
    absl::StrAppendFormat(&list, R"(<sheet name="s%d" r:id="r%d"/>)", i, i);
    absl::StrAppendFormat(&relationships, R"(<Relationship Id="r%d" Type="x/worksheet" Target="%d.xml"/>)", i,
                          i);
    parts[absl::StrCat("xl/", i, ".xml")] = "<worksheet>" + sheets[i - 1] + "</worksheet>";
  }
  parts["xl/workbook.xml"] = "<workbook>" + list + "</workbook>";
  parts["xl/_rels/workbook.xml.rels"] = "<r>" + relationships + "</r>";

  const TemporaryFolder folder = Must(TemporaryFolder::Make());
  zip_t* const archive = zip_open((folder.path() / "w").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, xml] : parts)
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, xml.data(), xml.size(), 0), 0);
  zip_close(archive);
  return Must(ReadFile(folder.path() / "w"));
}

TEST(Xlsx, ReadsEveryKindOfCell) {
  const Table table = Must(ReadTable("w", Workbook({R"(<row r="3">
      <c t="s"><v>0</v></c><c t="inlineStr"><is><t>in</t></is></c><c t="str"><f>A1</f><v>cached</v></c><c t="b"><v>1</v></c>
      <c r="F3" s="1"><v>45351.5</v></c><c s="2"><v>42</v></c><c s="3"><v>2.5</v></c></row>)"})));
  EXPECT_EQ(RowsOf(table),
            (Rows{{"偏析", "in", "cached", "TRUE", "", "2024-02-29 12:00:00", "00042", "2.5"}}));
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
  const Table xls = Must(ReadTableFile(SourcePath("tests/common/table_readers/facts.xls")));
  EXPECT_EQ(RowsOf(xls), (Rows{{"head", "relation", "tail", "weight"},
                               {"007", "causes", "偏析", "0.1"},
                               {"b", "causes", "c", ""}}));
  const Table parquet = Must(ReadTableFile(SourcePath("tests/common/table_readers/facts.parquet")));
  EXPECT_EQ(parquet.column(3).name(), "weight");
  EXPECT_EQ(RowsOf(parquet), (Rows{{"007", "causes", "偏析", "0.1"}, {"b", "causes", "c", ""}}));
}

TEST(BinaryFormats, AreRefusedWhenCutShort) {
  for (const char* name : {"facts.xls", "facts.parquet"}) {
    const std::string bytes = Must(ReadFile(SourcePath("tests/common/table_readers") / name));
    EXPECT_THAT(ReadTable(name, bytes.substr(0, bytes.size() / 2)), Refused("damaged"));
  }
}

}  // namespace
}  // namespace tundish::test
