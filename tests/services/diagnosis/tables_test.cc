#include "services/diagnosis/tables/case_knowledge.h"
#include "tests/support/fixtures.h"

namespace tundish::diagnosis {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;
using test::Rows;
using testing::ElementsAre;
using testing::HasSubstr;

// The header, then `count` rows.
Rows Sheet(std::vector<std::string> header, int count,
           const std::function<std::vector<std::string>(int)>& row) {
  Rows rows = {std::move(header)};
  for (int i = 0; i < count; ++i) rows.push_back(row(i));
  return rows;
}

absl::StatusOr<Prepared> Prepare(const Rows& rows, const std::string& settings) {
  const datasets::Frame frame = Must(datasets::Frame::Read(test::TableOf(rows), datasets::AlwaysInPercent));
  return PrepareCases(frame, frame.rows(), test::Proto<v1::DiagnosisSettings>(settings));
}

std::vector<std::string> NamesOf(const auto& items) {
  std::vector<std::string> names;
  std::ranges::transform(items, std::back_inserter(names), [](const auto& item) { return item.name(); });
  return names;
}

std::string Reading(int i) { return absl::StrCat(i * 37 % 101, ".5"); }

TEST(CaseTable, TellsSignsFromOtherColumnsAndTakesRepairsFromThem) {
  const Prepared prepared =
      Must(Prepare(Sheet({"No", "Noise", "Oil", "Temp", "Line", "Fault", "Repair", "fold"}, 40,
                         [](int i) -> std::vector<std::string> {
                           return {absl::StrCat(i + 1),
                                   i % 3 == 0 ? "Yes" : "no",
                                   i % 5 == 0   ? "none"
                                   : i % 5 == 1 ? "Dark "
                                                : "dark",
                                   i == 7 ? "hot" : Reading(i),
                                   "A",
                                   i % 2 == 0   ? "Normal"
                                   : i % 4 == 1 ? "Wear"
                                                : "wear",
                                   i % 2 == 0 ? "" : "new bearing",
                                   absl::StrCat(i % 5)};
                         }),
                   "causes: 'fault'"));
  EXPECT_OK(prepared.objection);
  const v1::Catalogue& known = prepared.catalogue;
  EXPECT_THAT(NamesOf(known.signs()), ElementsAre("Noise", "Oil", "Temp"));
  EXPECT_EQ(known.signs(0).kind(), v1::SIGN_KIND_TICK);
  EXPECT_THAT(known.signs(1).states(), ElementsAre("Dark", "none"));
  EXPECT_THAT(NamesOf(known.causes()), ElementsAre("Normal", "Wear"));
  EXPECT_TRUE(known.causes(0).healthy());
  EXPECT_THAT(known.causes(1).repairs(), ElementsAre("new bearing"));
  EXPECT_THAT(prepared.table.card.skipped(),
              ElementsAre(HasSubstr("row 9: column \"Temp\": \"hot\" is not a number")));
  EXPECT_EQ(prepared.table.size(), 40);
}

TEST(CaseTable, SettlesLabelsByMajorityAndReportsTies) {
  // Case 0 has three different labels. In the others one person disagrees.
  const auto label = [](int of_case, int person) -> std::string {
    if (of_case == 0) return absl::StrCat("fault ", person);
    return (of_case + (person == 0 ? 1 : 0)) % 2 == 0 ? "even" : "odd";
  };
  const Rows by_row =
      Sheet({"Case", "Inspector", "Temp", "Fault"}, 60, [&](int i) -> std::vector<std::string> {
        return {absl::StrCat("C", i % 20), absl::StrCat("P", i / 20), Reading(i % 20), label(i % 20, i / 20)};
      });
  const Rows by_column = Sheet({"Temp", "A", "B", "C"}, 20, [&](int i) -> std::vector<std::string> {
    return {Reading(i), label(i, 0), label(i, 1), label(i, 2)};
  });
  for (const Prepared& prepared :
       {Must(Prepare(by_row, "causes: 'Fault'")), Must(Prepare(by_column, "votes: ['A', 'B', 'C']"))}) {
    EXPECT_OK(prepared.objection);
    EXPECT_THAT(NamesOf(prepared.catalogue.signs()), ElementsAre("Temp"));
    ASSERT_EQ(prepared.table.size(), 19);
    EXPECT_EQ(prepared.catalogue.causes(prepared.causes[0][0]).name(), "odd");
    EXPECT_EQ(prepared.table.card.ties(), 1);
    EXPECT_THAT(prepared.table.card.skipped(),
                ElementsAre(HasSubstr("tie: \"fault 0\", \"fault 1\", \"fault 2\"")));
  }
}

TEST(CaseTable, StopsAtAColumnThatGivesTheCauseAwayUntilItIsDroppedOrConfirmed) {
  const Rows rows = Sheet({"Temp", "Code", "Fault"}, 60, [](int i) -> std::vector<std::string> {
    return {Reading(i), absl::StrCat(100 + i % 3), absl::StrCat("fault ", i % 3)};
  });
  EXPECT_THAT(Must(Prepare(rows, "causes: 'Fault'")).objection,
              FailsWith(StatusCode::kFailedPrecondition, "\"Code\" gives"));
  EXPECT_OK(Must(Prepare(rows, "causes: 'Fault' ignore: 'code'")).objection);
  EXPECT_OK(Must(Prepare(rows, "causes: 'Fault' confirm: 'code'")).objection);
}

TEST(CaseTable, AsksWhatABlankMeansWhereOnlyPresentSignsAreTicked) {
  const Rows rows = Sheet({"Noise", "Heat", "Fault"}, 20, [](int i) -> std::vector<std::string> {
    return {i % 2 == 0 ? "x" : "", i % 2 == 0 ? "" : "X", i % 2 == 0 ? "a" : "b"};
  });
  EXPECT_THAT(Must(Prepare(rows, "causes: 'Fault'")).objection,
              FailsWith(StatusCode::kFailedPrecondition, "--blank-is-absent"));
  const Prepared told = Must(Prepare(rows, "causes: 'Fault' blank_is_absent: true"));
  EXPECT_OK(told.objection);
  EXPECT_EQ(told.table.x.row(0), Eigen::RowVector2f(1, 0));
}

TEST(CaseTable, HasACauseForEachValueOfEachFaultColumnAndOneForHealthy) {
  const Rows rows = Sheet({"Temp", "Valve", "Leak"}, 20, [](int i) -> std::vector<std::string> {
    return {Reading(i), i % 2 == 0 ? "100" : "90", absl::StrCat(i % 3 % 2)};
  });
  const std::string both =
      "causes: ['valve', 'leak'] healthy {key: 'leak' value: '0'} healthy {key: 'valve' value: ";
  EXPECT_THAT(NamesOf(Must(Prepare(rows, both + "'100.0'}")).catalogue.causes()),
              ElementsAre("Valve=100", "Valve=90", "Leak=0", "Leak=1", "healthy"));
  EXPECT_THAT(Must(Prepare(rows, both + "'95'}")).objection,
              FailsWith(StatusCode::kNotFound, "no value \"95\""));
  EXPECT_THAT(Prepare(rows, "causes: 'valve' ignore: 'valve'"),
              FailsWith(StatusCode::kInvalidArgument, "has a use already"));
  EXPECT_THAT(Must(Prepare({rows.begin(), rows.begin() + 6}, "causes: 'valve'")).objection,
              FailsWith(StatusCode::kInvalidArgument, "at least 10 cases"));
}

}  // namespace
}  // namespace tundish::diagnosis
