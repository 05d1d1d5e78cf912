#include "common/table/csv_writer.h"
#include "common/table_readers/formats.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)
using table_readers::ReadTable;

Rows Read(std::string_view bytes, const table_readers::ReadOptions& options = {}) {
  return RowsOf(Must(ReadTable("f.csv", bytes, options)));
}

auto Refused(const std::string& words) { return FailsWith(absl::StatusCode::kInvalidArgument, words); }

TEST(Delimited, GivesTheSameCellsHoweverTheFileWasSaved) {
  const Rows expected = {{"a", "b"}, {"007", "ä"}};
  for (const std::string& bytes : {"a,b\n007,ä\n"s, "a;b\r\n007;ä"s, "a\tb\r007\tä\r"s, "a|b\n\n007|ä\n|\n"s,
                                   "\xEF\xBB\xBF\"a\",\"b\"\n007,ä\n\x1A"s, "sep=;\r\na;b\r\n007;ä\r\n"s,
                                   "\xFF\xFE"
                                   "a\0\t\0b\0\n\0"
                                   "0\0"
                                   "0\0"
                                   "7\0\t\0\xE4\0"s}) {
    EXPECT_EQ(Read(bytes), expected) << bytes;
  }
}

TEST(Delimited, IsNotMisledByOtherSeparatorsInsideCells) {
  EXPECT_EQ(Read("Report, March, caster 2\nx;y\n0,5;1,5\n2,5;3,5\n")[2],
            (std::vector<std::string>{"0,5", "1,5"}));
  EXPECT_EQ(Read("name,aliases\na,x|y\nb,u;v|w\n")[2], (std::vector<std::string>{"b", "u;v|w"}));
  EXPECT_EQ(Read("a, b\tcauses\tc\nd, e\tcauses\tf\n")[0], (std::vector<std::string>{"a, b", "causes", "c"}));
}

TEST(Delimited, KeepsRaggedRowsAndNumbersRowsAsASpreadsheetDoes) {
  const Table table = Must(ReadTable("f.csv", "title\n\na,b\n\"two\nlines\",1\nx,y,z\nlast\n"));
  EXPECT_EQ(
      RowsOf(table),
      (Rows{{"title", "", ""}, {"a", "b", ""}, {"two\nlines", "1", ""}, {"x", "y", "z"}, {"last", "", ""}}));
  EXPECT_EQ(table.source_row(1), 3);
  EXPECT_EQ(table.source_row(4), 6);
}

TEST(Delimited, KeepsAColumnThatIsEmptyInEveryRow) {
  EXPECT_EQ(Read("a\tcauses\t\n"), (Rows{{"a", "causes", ""}}));
}

TEST(Delimited, NeverLetsAStrayQuoteSwallowRows) {
  EXPECT_THAT(ReadTable("f.csv", "a,b\n\"open,1\nc,2\n"), Refused("f.csv: line 2"));
  EXPECT_THAT(ReadTable("f.csv", "a,b\n\"open,1\n\"again,2\n"), Refused("line 2"));
  EXPECT_EQ(Read("a,b\n5\" pipe,1\n")[1][0], "5\" pipe");
  EXPECT_EQ(Read("a\tb\n\"open\t1\n\"big\" crack\t2\n"),
            (Rows{{"a", "b"}, {"\"open", "1"}, {"\"big\" crack", "2"}}));
}

TEST(Delimited, GuessesNoEncoding) {
  EXPECT_THAT(ReadTable("f.csv", "a,b\nR\xE4nder,1\n"),
              Refused("line 2 is not valid UTF-8 text; name the file's encoding with --encoding"));
  EXPECT_THAT(ReadTable("f.csv", "a\0,\0b\0"s), Refused("--encoding"));
  EXPECT_EQ(Read("R\xE4nder,1\n", {.encoding = "windows-1252"})[0][0], "Ränder");
  EXPECT_EQ(Read("\xC6\xAB\xCE\xF6,1\n", {.encoding = "gb18030"})[0][0], "偏析");
  EXPECT_THAT(ReadTable("f.csv", "a,b\n", {.encoding = "klingon"}), Refused("not an encoding"));
}

TEST(Delimited, RefusesAnEmptyFileAndOneThatIsTooWide) {
  EXPECT_THAT(ReadTable("f.csv", ""), Refused("has no rows"));
  EXPECT_OK(ReadTable("f.csv", std::string(1999, ',') + "x"));
  EXPECT_THAT(ReadTable("f.csv", std::string(2000, ',') + "x"), Refused("2,000 columns"));
}

TEST(Delimited, ReadsARealGzippedFileAndRefusesItCutShort) {
  NEED_DATA("kg/fb15k-237");
  const std::string bytes = Must(ReadFile(DataPath("kg/fb15k-237/train.tsv.gz")));
  const Table table = Must(ReadTable("f", bytes));
  EXPECT_EQ(table.rows(), 272'115);
  EXPECT_EQ(table.source_row(272'114), 272'115);
  EXPECT_THAT(ReadTable("f", bytes.substr(0, bytes.size() / 2)), Refused("cut short"));
}

TEST(Delimited, ReadsBackAnyTableThatTundishWrote) {
  const std::vector<std::string> pieces = {"a",    "偏", ",", ";", "\t", "\"", "\n",
                                           "\r\n", "'",  "=", "-", " ",  "|",  "0"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    Rows rows = {{"head", "relation", "tail"}};
    std::vector<Column> columns(rows[0].begin(), rows[0].end());
    // The last one spans several of the reader's windows.
    for (int row = trial == 299 ? 100'000 : 1 + random() % 5; row > 0; --row) {
      rows.emplace_back();
      for (Column& column : columns) {
        std::string cell = "x";
        for (int n = random() % 5; n > 0; --n)
          cell.insert(random() % 2 == 0 ? 0 : cell.size(), pieces[random() % pieces.size()]);
        column.AddText(rows.back().emplace_back(cell));
      }
    }
    const std::string csv = ToCsv(Must(Table::Make("", columns)));
    ASSERT_TRUE(Read(csv) == rows) << csv.substr(0, 300);
  }
}

TEST(Delimited, TakesZerosThatAnExportGuardsAsAFormula) {
  EXPECT_EQ(RowsOf(Must(table_readers::ReadTable("f", "id,x\n=\"007\",1\n"))),
            (Rows{{"id", "x"}, {"007", "1"}}));
}

TEST(Delimited, IgnoresEmptyCellsPastTheLimitOfColumns) {
  const std::string end = std::string(16'382, ';') + "\n";
  EXPECT_EQ(RowsOf(Must(table_readers::ReadTable("f", "a;b" + end + "1;2" + end))),
            (Rows{{"a", "b"}, {"1", "2"}}));
}

TEST(Delimited, FindsTheDelimiterOfAVeryLongHeader) {
  EXPECT_EQ(Must(table_readers::ReadTable("f", std::string(200'000, 'a') + ",b\n1,2\n")).width(), 2);
}

TEST(Delimited, LeavesOutClosingTotalsButNoRowThatMayBeData) {
  const auto rows = [](const std::string& below) {
    return Read("coil,grade,mass\na,x,1\nb,y,2\n" + below).size();
  };
  EXPECT_EQ(rows("Total:,,3\n"), 3);
  EXPECT_EQ(rows(",Summe,\"3,0\"\nAverage,#DIV/0!,1.5\n"), 3);
  for (const char* data : {"total,x,3\n", "total,,\n", "Total 7,,3\n", "average,,1.5\n"})
    EXPECT_EQ(rows(data), 4) << data;
  EXPECT_EQ(rows("total,,3\nc,z,4\ntotal,,5\n"), 6);
  std::string more;
  for (int i = 0; i < 18; ++i) more += "c,z,4\n";
  EXPECT_EQ(rows(more + "average,,3.75\n"), 21);
}

TEST(CellCounter, CountsOnlyRowsThatAreOutsideQuotesWhereverAPieceEnds) {
  const std::string lines(1 << 20, '\n');
  // 41 million line breaks after `start`.
  const auto count = [&](std::string_view start) {
    table_readers::CellCounter counter("");
    absl::Status status = counter.Add(start);
    for (int i = 0; i < 39; ++i) status.Update(counter.Add(lines));
    return status;
  };
  EXPECT_THAT(count("a,b\n"), Refused("20 million rows"));
  EXPECT_THAT(count("a,b\n1,\"2\""), Refused("20 million rows"));
  EXPECT_OK(count("a,b\n1,\""));
  EXPECT_OK(count("a,b\n1,\"2\"\""));
  // In UTF-16 a line break's byte is half of other letters too.
  EXPECT_OK(count("a\0,\0b\0\n\0"s));
}

}  // namespace
}  // namespace tundish::test
