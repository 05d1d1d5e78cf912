#include "services/graph/units/unit_import.h"
#include "tests/services/graph/units/served_units.h"

namespace tundish::graph {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class UnitImport : public testing::Test {
 protected:
  absl::StatusOr<v1::ImportUnitsResponse> Import(const test::Rows& rows, const std::string& request = "") {
    v1::ImportUnitsResponse response;
    RETURN_IF_ERROR(
        units_.client().Upload(test::Proto<v1::ImportUnitsRequest>(request), test::TableOf(rows), response));
    return response;
  }
  v1::Unit UnitOf(const std::string& id) { return Must(units_.Get(id)).unit(); }

  TemporaryFolder folder_ = Must(TemporaryFolder::Make());
  std::unique_ptr<store::Database> database_ = Must(store::Database::Open(folder_.path(), "test"));
  ServedUnits units_{*database_};
};

TEST_F(UnitImport, MakesTheGenealogyOfAFlatSheetAndKeepsIdsAsTyped) {
  const test::Rows rows = {{"Coils of March", "", "", "", "", "", "", ""},
                           {"Heat No.", "Billet", "Coil ID", "Caster", "Date", "Grade", "C", "Defect"},
                           {"0071", "1.10", "1E5", "2", "1.3.2026 08:00", "1008", "0,08", "OK"},
                           {"0071", "1.1", "007", "2", "1.3.2026 09:00", "1008", "<0,01", "slivers; scale"}};
  EXPECT_EQ(Must(Import(rows)).changes().created(), 5);
  EXPECT_EQ(Must(Import(rows)).changes().unchanged(), 5);
  const v1::GetUnitResponse first = Must(units_.Get("1E5"));
  EXPECT_THAT(IdsOf(first.ancestors()), ElementsAre("1.10", "0071"));
  EXPECT_EQ(first.ancestors(0).kind(), "billet");
  EXPECT_THAT(first.unit().defects(), IsEmpty());
  EXPECT_EQ(first.unit().attributes().at("Grade"), "1008");
  EXPECT_EQ(first.unit().readings().at("C"), 0.08);
  EXPECT_EQ(first.unit().visits(0).equipment(), "Caster 2");
  EXPECT_EQ(first.unit().visits(0).time().seconds(), 1'772'352'000);
  EXPECT_THAT(UnitOf("007").defects(), ElementsAre("slivers", "scale"));
}

TEST_F(UnitImport, KeepsEveryStepsValueOfAnEventLog) {
  Must(Import({{"id", "machine", "time", "temperature", "width"},
               {"A", "Furnace", "2026-03-01 08:00", "1200", "900"},
               {"A", "Coiler", "2026-03-01 11:00", "600", "900"}},
              "kind: 'coil'"));
  const v1::Unit unit = UnitOf("A");
  EXPECT_EQ(unit.kind(), "coil");
  EXPECT_EQ(unit.visits_size(), 2);
  EXPECT_EQ((std::map<std::string, double>(unit.readings().begin(), unit.readings().end())),
            (std::map<std::string, double>{
                {"temperature at Furnace", 1200}, {"temperature at Coiler", 600}, {"width", 900}}));
}

TEST_F(UnitImport, NamesEachRowThatItCannotTakeAndTakesTheOthers) {
  const auto report = Must(Import({{"id", "parent", "time", "speed"},
                                   {"A", "", "2026-03-01", "1"},
                                   {"", "A", "2026-03-01", "2"},
                                   {"B", "A", "soon", "3"},
                                   {"C", "A", "", "87O"},
                                   {"A", "C", "", ""},
                                   {"D", "", "", "4"},
                                   {"D", "", "", "5"}}));
  std::vector<std::string> problems;
  for (const auto& row : report.skipped_rows())
    problems.push_back(absl::StrCat(row.source_row(), " ", row.reason()));
  EXPECT_THAT(problems, ElementsAre("3 column \"id\" is empty", "4 \"soon\" is not a date",
                                    HasSubstr("5 column \"speed\": \"87O\""), HasSubstr("made from itself"),
                                    HasSubstr("8 column \"speed\": an earlier row")));
  EXPECT_EQ(report.changes().created(), 3);
}

TEST_F(UnitImport, ReportsAStrayWordAmongAFewNumbers) {
  const auto report = Must(Import({{"coil", "width"}, {"A", "900"}, {"B", "#DIV/0!"}, {"C", "950"}}));
  EXPECT_EQ(report.columns(1).role(), v1::UNIT_COLUMN_ROLE_READING);
  EXPECT_EQ(report.skipped_row_count(), 1);
}

TEST_F(UnitImport, AsksForRolesThatItCannotTell) {
  const test::Rows rows = {{"Stück", "Riss", "time"}, {"A", "x", "12"}, {"B", "", "13"}};
  EXPECT_THAT(Import(rows), FailsWith(StatusCode::kInvalidArgument, "no column names the unit"));
  const std::string roles =
      "roles { key: 'stück' value: UNIT_COLUMN_ROLE_SLAB } roles { key: 'Riss' value: "
      "UNIT_COLUMN_ROLE_DEFECT }";
  EXPECT_THAT(Must(Import(rows, roles + " check_only: true")).objection(), HasSubstr("\"12\" is not a date"));
  const std::string all = roles + " roles { key: 'time' value: UNIT_COLUMN_ROLE_READING }";
  EXPECT_THAT(Must(Import(rows, all + " check_only: true")).examples(0).defects(), ElementsAre("Riss"));
  EXPECT_THAT(units_.Get("A"), FailsWith(StatusCode::kNotFound, ""));
  EXPECT_THAT(Import({{"heat", "charge"}, {"1", "2"}}),
              FailsWith(StatusCode::kInvalidArgument, "only one column can be the heat"));
  EXPECT_THAT(Import({{"heat", "coil"}, {"1", "1"}}),
              FailsWith(StatusCode::kInvalidArgument, "unique among all kinds"));
}

TEST_F(UnitImport, CountsEachUnitOfALongFileOnce) {
  test::Rows rows = {{"heat", "coil"}};
  for (int i = 0; i < 4500; ++i) rows.push_back({absl::StrCat("H", i % 7), absl::StrCat("C", i)});
  const v1::UnitChanges changes = Must(Import(rows)).changes();
  EXPECT_EQ(changes.created(), 4507);
  EXPECT_EQ(changes.updated() + changes.unchanged(), 0);
}

TEST_F(UnitImport, WritesNothingIfItIsCutOffAtAnyPoint) {
  Must(Import({{"coil", "width"}, {"C0", "900"}}));
  test::Rows rows = {{"coil", "width"}};
  for (int i = 0; i < 4500; ++i) rows.push_back({absl::StrCat("C", i), "1200"});
  const Table table = test::TableOf(rows);
  for (int checks = 0;; ++checks) {
    const Call call{.request_id = "once", .abandoned = [left = checks]() mutable { return left-- == 0; }};
    v1::ImportUnitsResponse response;
    const absl::Status status = units::Import(*database_, call, {}, table, response);
    if (status.ok()) {
      EXPECT_GE(checks, 3);
      EXPECT_EQ(response.changes().created(), 4499);
      break;
    }
    EXPECT_THAT(status, FailsWith(StatusCode::kCancelled, ""));
    EXPECT_EQ(UnitOf("C0").readings().at("width"), 900);
    EXPECT_THAT(units_.Get("C1"), FailsWith(StatusCode::kNotFound, ""));
  }
  EXPECT_EQ(UnitOf("C0").readings().at("width"), 1200);
}

TEST_F(UnitImport, RefusesAFileThatWouldHoldUpOtherWritesTooLong) {
  test::Rows rows(1 + 250'001, {"C"});
  rows[0] = {"coil"};
  EXPECT_THAT(Import(rows, "check_only: true"), FailsWith(StatusCode::kInvalidArgument, "at most 250,000"));
  rows.pop_back();
  EXPECT_EQ(Must(Import(rows, "check_only: true")).rows_read(), 250'000);
}

}  // namespace
}  // namespace tundish::graph
