#include "services/diagnosis/failure/preparation.h"

#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

namespace failure = diagnosis::failure;
namespace v1 = diagnosis::v1;
using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;

struct Step {
  int unit, time, life;
};
using Columns = std::map<std::string, std::function<std::string(Step)>>;

// Twelve machines that fail after 20, 23, 26… steps. `columns` add to unit, t and temp, or replace them.
Rows Histories(Columns columns) {
  columns.try_emplace("unit", [](Step s) { return absl::StrCat("m", s.unit); });
  columns.try_emplace("t", [](Step s) { return absl::StrCat(s.time); });
  columns.try_emplace("temp",
                      [](Step s) { return absl::StrCat(50 + 9.0 * s.time / s.life + s.time * s.unit % 5); });
  Rows rows(1);
  for (const auto& [name, cell] : columns) rows[0].push_back(name);
  for (int unit = 0; unit < 12; ++unit) {
    for (int time = 1, life = 20 + 3 * unit; time <= life; ++time) {
      rows.emplace_back();
      for (const auto& [name, cell] : columns) rows.back().push_back(cell({unit, time, life}));
    }
  }
  return rows;
}

class Preparation : public testing::Test {
 protected:
  absl::StatusOr<failure::Prepared> Prepare(const Rows& rows, const std::string& settings = "") {
    frame_ = Must(datasets::Frame::Read(TableOf(rows), datasets::AlwaysInPercent));
    return failure::Prepare(frame_, Proto<v1::FailureSettings>("unit: 'Unit' time: 'T' " + settings));
  }

  static std::vector<std::string> Sensors(const failure::Prepared& prepared) {
    std::vector<std::string> names;
    std::ranges::transform(prepared.readings.sensors, std::back_inserter(names), &datasets::Series::name);
    return names;
  }

  datasets::Frame frame_;
};

TEST_F(Preparation, KeepsTheRemainingLifeFoldsAndIdentifiersOutOfTheInputs) {
  const auto prepared =
      Must(Prepare(Histories({{"RUL", [](Step s) { return absl::StrCat(std::min(s.life - s.time, 9)); }},
                              {"x1", [](Step s) { return absl::StrCat(2 * (s.life - s.time)); }},
                              {"x2", [](Step s) { return absl::StrCat(1.0 * s.time / s.life); }},
                              {"fold", [](Step s) { return absl::StrCat(s.unit % 5); }},
                              {"serial no", [](Step s) { return absl::StrCat(s.unit * 7); }},
                              {"site", [](Step s) { return s.unit < 6 ? "north" : "south"; }},
                              {"volts", [](Step) { return "400"; }}})));
  EXPECT_OK(prepared.objection);
  EXPECT_THAT(Sensors(prepared), ElementsAre("temp"));
  EXPECT_THAT(prepared.notes, ElementsAre(HasSubstr("fail at its last row")));
}

TEST_F(Preparation, StopsAtAColumnThatGivesTheAnswerAwayUntilItIsIgnoredOrConfirmed) {
  for (const auto& cell :
       std::vector<Columns::mapped_type>{[](Step s) { return absl::StrCat(std::min(s.life - s.time, 9)); },
                                         [](Step s) { return s.life - s.time < 5 ? "1" : "0"; },
                                         [](Step s) { return absl::StrCat(s.life); }}) {
    const Rows rows = Histories({{"x", cell}});
    EXPECT_THAT(Must(Prepare(rows)).objection, FailsWith(StatusCode::kFailedPrecondition, "\"x\" gives the"));
    EXPECT_OK(Must(Prepare(rows, "ignore: 'x'")).objection);
    EXPECT_THAT(Sensors(Must(Prepare(rows, "confirm: 'x'"))), ElementsAre("temp", "x"));
  }
}

TEST_F(Preparation, ReadsFailuresMarkedOnTheLastRowOrOnAllRows) {
  for (const auto& cell :
       std::vector<Columns::mapped_type>{[](Step s) { return s.unit < 8 && s.time == s.life ? "yes" : ""; },
                                         [](Step s) { return s.unit < 8 ? "TRUE" : "FALSE"; }}) {
    const auto prepared = Must(Prepare(Histories({{"failed", cell}})));
    EXPECT_EQ(prepared.card.failures(), 8);
    EXPECT_EQ(prepared.card.still_running(), 4);
    EXPECT_EQ(prepared.card.rows_used(), prepared.card.rows_read());
  }
  EXPECT_THAT(Prepare(Histories({{"failed", [](Step) { return "perhaps"; }}})),
              FailsWith(StatusCode::kInvalidArgument, "row 2, column \"failed\": \"perhaps\" is not 1 or 0"));
  EXPECT_THAT(Must(Prepare(Histories({{"failed", [](Step) { return "0"; }}}))).objection,
              FailsWith(StatusCode::kInvalidArgument, "0 failures"));
}

TEST_F(Preparation, StartsANewLifeAfterEachFailureWhetherOrNotTheClockRestarts) {
  Columns columns = {{"unit", [](Step s) { return absl::StrCat(s.unit / 4); }}};
  EXPECT_THAT(Prepare(Histories(columns)),
              FailsWith(StatusCode::kInvalidArgument, "are both of machine \"0\""));
  columns["failed"] = [](Step s) { return s.time == s.life ? "1" : "0"; };
  EXPECT_EQ(Must(Prepare(Histories(columns))).card.failures(), 12);
  columns["t"] = [](Step s) { return absl::StrCat(100 * s.unit + s.time); };
  Rows rows = Histories(columns);
  std::shuffle(rows.begin() + 1, rows.end(), std::mt19937(1));
  const auto prepared = Must(Prepare(rows));
  EXPECT_EQ(prepared.card.failures(), 12);
  EXPECT_EQ(std::ranges::count(prepared.lives, true, &failure::Life::after_repair), 9);
}

TEST_F(Preparation, ReadsDatesAsTheyAreWrittenAndLeavesOutStops) {
  for (const char* format : {"%Y-%m-%dT%H:%M:%S+02:00", "%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d/%m/%Y",
                             "%d %B %Y", "%b %d, %Y %H:%M"}) {
    const auto prepared =
        Must(Prepare(Histories({{"t",
                                 [&](Step s) {
                                   return FormatTime(format, absl::FromUnixSeconds(86400 * s.time),
                                                     absl::UTCTimeZone());
                                 }},
                                {"running", [](Step s) { return s.time == 9 ? "0" : "1"; }}})));
    EXPECT_EQ(prepared.card.time_unit(), "days") << format;
    EXPECT_EQ(prepared.usual_life, 37 * 86400) << format;
    EXPECT_EQ(prepared.card.rows_used(), prepared.card.rows_read() - 12);
  }
  EXPECT_THAT(Prepare({{"unit", "t", "x"}, {"a", "1/2/2026", "1"}, {"a", "1/3/2026", "2"}}),
              FailsWith(StatusCode::kInvalidArgument, "could have its day or its month first"));
}

}  // namespace
}  // namespace tundish::test
