#include <set>

#include "common/table_readers/read_table.h"
#include "services/route/problems.h"
#include "services/route/settings.h"
#include "tests/support/fixtures.h"

namespace tundish::route {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;
using testing::ElementsAre;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

const std::string kLog = "unit: 'unit' step: 'step' time: 'time' ";

struct Read {
  std::vector<std::string> Arcs(absl::FunctionRef<bool(const v1::PlantArc&)> fits) const {
    std::vector<std::string> arcs;
    for (const v1::PlantArc& arc : history.card.plant().arcs()) {
      if (fits(arc)) arcs.push_back(arc.from() + ">" + arc.to());
    }
    return arcs;
  }
  std::vector<std::string> InputsOf(int problem) const {
    std::vector<std::string> names;
    for (const v1::ForkInput& input : problems.at(problem).fork.inputs()) names.push_back(input.name());
    return names;
  }

  History history;
  std::vector<Problem> problems;
};

absl::StatusOr<Read> ReadBytes(std::string_view name, std::string_view bytes, const std::string& text) {
  const auto settings = test::Proto<v1::RouteSettings>(text);
  RETURN_IF_ERROR(CheckSettings(settings));
  const datasets::Frame frame =
      Must(datasets::Frame::Read(Must(table_readers::ReadTable(name, bytes)), datasets::AlwaysInPercent));
  Read read;
  ASSIGN_OR_RETURN(read.history, History::Read(frame, settings));
  ASSIGN_OR_RETURN(read.problems, MakeProblems(frame, read.history));
  return read;
}

// `rows` gives each unit's.
absl::StatusOr<Read> ReadUnits(std::string csv, int units, absl::FunctionRef<std::string(int)> rows,
                               const std::string& settings) {
  for (int unit = 0; unit < units; ++unit) absl::StrAppend(&csv, "\n", rows(unit));
  return ReadBytes("h.csv", csv, settings);
}

absl::StatusOr<Read> ReadReal(std::string_view file, const std::string& settings) {
  return ReadBytes(file, Must(ReadFile(test::DataPath(absl::StrCat("route/", file)))), settings);
}

// Rows of unit, step, time, then the rest of each event, latest first.
std::string Events(int unit, const std::vector<std::string>& events) {
  std::vector<std::string> rows;
  for (const std::string& event : events) {
    const size_t comma = std::min(event.find(','), event.size());
    rows.insert(rows.begin(),
                absl::StrCat("u", unit, ",", event.substr(0, comma), ",", rows.size(), event.substr(comma)));
  }
  return absl::StrJoin(rows, "\n");
}

// Varies from unit to unit, with no pattern that matters here.
int Scattered(int unit, int salt) { return std::minstd_rand(1 + unit * 7919 + salt * 104729)() / 7 % 100; }

std::string PlantEvents(int unit) {
  std::vector<std::string> events = {"Mill,,1", "mill,,2", unit % 2 == 0 ? "left,,3" : "right,,3",
                                     "check,,0"};
  if (unit == 3) events.insert(events.begin() + 2, "yard,,0");
  if (unit % 5 == 0) events.insert(events.end(), {"grinder,,4", "check,,0"});
  if (unit < 95) events.push_back(unit % 8 == 7 ? "pit,,0" : absl::StrCat("sale,", 12 + unit % 3, ",0"));
  return Events(unit, events);
}

TEST(Plant, IsDiscoveredWithItsLoopsRareArcsScrapAndTerminals) {
  const Read read =
      Must(ReadUnits("unit,step,time,price,cost", 100, PlantEvents, kLog + "price: 'price' cost: 'cost'"));
  EXPECT_THAT(read.Arcs(&v1::PlantArc::choice), UnorderedElementsAre("mill>left", "mill>right"));
  EXPECT_THAT(read.Arcs(&v1::PlantArc::rework), UnorderedElementsAre("check>grinder", "grinder>check"));
  EXPECT_THAT(read.Arcs(&v1::PlantArc::hidden), UnorderedElementsAre("mill>yard", "yard>right"));
  for (const v1::Aggregate& aggregate : read.history.card.plant().aggregates()) {
    EXPECT_EQ(aggregate.terminal(), aggregate.name() == "sale" || aggregate.name() == "pit")
        << aggregate.name();
    EXPECT_EQ(aggregate.scrap(), aggregate.name() == "pit") << aggregate.name();
  }
  // Units 0 and 1 cost 10 and 6, and fetched 12 and 13. Unit 7 was scrapped, and the last five are on their
  // way.
  EXPECT_EQ(read.history.outcomes.size(), 95);
  EXPECT_DOUBLE_EQ(read.history.outcomes[0], 0.2);
  EXPECT_DOUBLE_EQ(read.history.outcomes[1], 7.0 / 6);
  EXPECT_EQ(read.history.outcomes[7], -1);
  EXPECT_THAT(read.history.card.skipped_rows(), testing::SizeIs(5));
}

TEST(Plant, ThatIsGivenRefusesAnUnknownAggregateAndABrokenPathByRow) {
  std::string settings = kLog + "price: 'price' cost: 'cost' ";
  const auto read_with = [&](std::initializer_list<std::pair<const char*, const char*>> arcs) {
    for (const auto& [from, to] : arcs)
      absl::StrAppend(&settings, "plant { from: '", from, "' to: '", to, "' } ");
    return ReadUnits("unit,step,time,price,cost", 100, PlantEvents, settings);
  };
  // Unit 0 has the rows 2 to 8, latest first.
  EXPECT_THAT(read_with({{"mill", "left"}, {"mill", "right"}}),
              FailsWith(StatusCode::kInvalidArgument, "h.csv row 5: the plant has no aggregate \"check\""));
  EXPECT_THAT(read_with({{"right", "check"}}),
              FailsWith(StatusCode::kInvalidArgument,
                        "h.csv row 5: the path is broken: no arc leads from \"left\" to \"check\""));
  EXPECT_OK(read_with({{"left", "check"},
                       {"check", "grinder"},
                       {"grinder", "check"},
                       {"check", "sale"},
                       {"check", "pit"},
                       {"mill", "yard"},
                       {"yard", "right"},
                       {"mill", "new"}}));
}

TEST(Log, GivesAForkOnlyWhatWasKnownBeforeIt) {
  const auto events = [](int unit) {
    const std::string grade = unit % 3 == 0 ? "soft" : "hard";
    const auto at = [&](std::string_view step, int salt, bool measures, bool ends) {
      return absl::StrCat(step, ",", grade, ",", Scattered(unit, salt), ",",
                          measures ? absl::StrCat(Scattered(unit, 5)) : "", ",",
                          ends ? absl::StrCat(Scattered(unit, 6)) : "");
    };
    return Events(unit,
                  {at(unit % 4 == 0 ? "furnace 1" : "furnace 2", 1, false, false), at("mill", 2, true, false),
                   at(unit % 8 < 4 ? "left" : "right", 3, false, false), at("end", 4, false, true)});
  };
  const std::string header = "unit,step,time,grade,temperature,crown,quality",
                    settings = kLog + "maximise: 'quality' ";
  const Read pooled = Must(ReadUnits(header, 400, events, settings));
  ASSERT_EQ(pooled.problems.size(), 2);
  EXPECT_THAT(pooled.InputsOf(0), ElementsAre("grade"));
  EXPECT_THAT(pooled.InputsOf(1),
              UnorderedElementsAre("grade", "temperature at furnace 1", "temperature at furnace 2",
                                   "temperature at mill", "crown", "path"));

  const Read by_path = Must(ReadUnits(header, 400, events, settings + "path_units: 100"));
  ASSERT_EQ(by_path.problems.size(), 3);
  EXPECT_EQ(by_path.problems[1].fork.place(), "after mill, by way of furnace 1");
  EXPECT_EQ(by_path.problems[1].fork.units(), 100);
  EXPECT_THAT(by_path.InputsOf(1),
              UnorderedElementsAre("grade", "temperature at furnace 1", "temperature at mill", "crown"));
}

TEST(Log, SumsAStepsAmountsButNotARepeatedOrRunningTotal) {
  const auto events = [](int unit) {
    const int own = 1 + unit % 7;
    return Events(unit, {absl::StrCat("a,5,", own, ",1"),
                         absl::StrCat(unit % 2 == 0 ? "b," : "c,", own, ",", own, ",", 1 + own)});
  };
  const auto second_outcome = [&](const std::string& settings) {
    return Must(ReadUnits("unit,step,time,each,repeated,running", 60, events, kLog + settings))
        .history.outcomes[1];
  };
  EXPECT_EQ(second_outcome("minimise: 'each' ignore: 'repeated'"), 7);
  EXPECT_EQ(second_outcome("minimise: 'each' ignore: 'repeated' total: TOTAL_LAST"), 2);
  EXPECT_EQ(second_outcome("minimise: 'repeated'"), 2);
  EXPECT_EQ(second_outcome("minimise: 'running' ignore: 'repeated'"), 3);
}

TEST(Table, NeedsTheOutcomesDirectionAndACostAboveZero) {
  const auto read = [](std::string_view odd_row, const std::string& settings) {
    const auto row = [&](int unit) {
      return unit == 8 ? std::string(odd_row)
                       : absl::StrCat(unit % 2 == 0 ? "A" : "none", ",", 10 + unit % 9, ",10");
    };
    return ReadUnits("line,price,cost", 60, row, "route: 'line' " + settings);
  };
  EXPECT_THAT(read("A,1,1", ""),
              FailsWith(StatusCode::kInvalidArgument, "say which way the outcome is good"));
  EXPECT_THAT(read("A,1,1", "maximise: 'price' minimise: 'cost'"),
              FailsWith(StatusCode::kInvalidArgument, "with one of"));
  EXPECT_THAT(read("A,1,1", "good { column: 'price' value: '99' }"),
              FailsWith(StatusCode::kInvalidArgument, "never has the value \"99\""));
  EXPECT_THAT(read("A,5,0", "price: 'price' cost: 'cost'"),
              FailsWith(StatusCode::kInvalidArgument, "h.csv row 10, column \"cost\": the cost is 0"));
  const Read scrapped = Must(read("a,0,10", "price: 'price' cost: 'cost'"));
  EXPECT_EQ(scrapped.history.outcomes[8], -1);
  EXPECT_THAT(scrapped.Arcs(&v1::PlantArc::choice), ElementsAre("(start)>A", "(start)>none"));
}

TEST(Table, CountsScrapWithoutAPriceOnlyIfItIsMarked) {
  const auto row = [](int unit) {
    return absl::StrCat(unit % 2 == 0 ? "A," : "B,", unit % 5 == 0 ? "" : absl::StrCat(10 + unit % 9), ",10,",
                        unit % 5 == 0 ? "yes" : "no");
  };
  const std::string settings = "route: 'line' price: 'price' cost: 'cost' ";
  EXPECT_THAT(
      ReadUnits("line,price,cost,lost", 60, row, settings),
      FailsWith(StatusCode::kInvalidArgument, "h.csv row 2 is one of 12 units with a cost but no price"));
  EXPECT_EQ(
      Must(ReadUnits("line,price,cost,lost", 60, row, settings + "reject { column: 'lost' value: 'YES' }"))
          .history.outcomes[0],
      -1);
  EXPECT_EQ(Must(ReadUnits("line,price,cost,scrapped", 60, row, settings)).history.grades.rejected[5], 1);
}

TEST(Table, StopsAtAnInputThatGivesTheOutcomeAwayUntilItIsConfirmed) {
  const auto row = [](int unit) {
    return absl::StrCat(unit % 2 == 0 ? "A," : "B,", Scattered(unit, 1) + Scattered(unit, 2) / 10.0, ",",
                        Scattered(unit, 1));
  };
  const std::string settings = "route: 'line' maximise: 'score' ";
  EXPECT_THAT(ReadUnits("line,gauge,score", 80, row, settings),
              FailsWith(StatusCode::kFailedPrecondition, "column \"gauge\" gives the outcome away"));
  EXPECT_THAT(Must(ReadUnits("line,gauge,score", 80, row, settings + "inputs: 'gauge'")).InputsOf(0),
              ElementsAre("gauge"));
  EXPECT_THAT(Must(ReadUnits("line,gauge,score", 80, row, settings + "ignore: 'gauge'")).InputsOf(0),
              ElementsAre());
}

TEST(Table, NamesTheRowOfAnOutcomeThatDwarfsTheOthers) {
  const auto row = [](int unit) {
    return absl::StrCat(unit % 2 == 0 ? "A," : "B,", unit == 8 ? 90000 : Scattered(unit, 1));
  };
  EXPECT_THAT(Must(ReadUnits("line,score", 60, row, "route: 'line' maximise: 'score'")).history.cautions,
              ElementsAre(testing::HasSubstr("h.csv row 10 has the outcome 90000")));
}

TEST(Table, HidesThatAValueWasMissing) {
  // Only the bad units lack it.
  const auto row = [](int unit) {
    return absl::StrCat(unit % 2 == 0 ? "A," : "B,",
                        unit % 3 == 0 ? ",bad" : absl::StrCat(Scattered(unit, 1), ",fine"));
  };
  const Read read =
      Must(ReadUnits("line,gauge,state", 300, row, "route: 'line' good { column: 'state' value: 'fine' }"));
  const Vector gaps = read.problems[0].choices.x(Eigen::seq(0, Eigen::placeholders::last, 3), 0);
  EXPECT_GT(std::set(gaps.begin(), gaps.end()).size(), 30);
  EXPECT_NEAR(gaps.mean(), 50, 12);
}

TEST(Table, GivesTheSameProblemWhateverTheOrderOfItsColumns) {
  const auto read = [](bool swapped) {
    const auto row = [&](int unit) {
      const std::array<std::string, 2> cells = {unit % 9 == 0 ? "high" : absl::StrCat(Scattered(unit, 1)),
                                                unit % 4 == 0 ? "" : absl::StrCat(Scattered(unit, 2))};
      return absl::StrCat(cells[swapped ? 1 : 0], ",", cells[swapped ? 0 : 1], unit % 2 == 0 ? ",A," : ",B,",
                          Scattered(unit, 3));
    };
    return Must(
        ReadUnits(swapped ? "b,a,line,score" : "a,b,line,score", 60, row, "route: 'line' maximise: 'score'"));
  };
  EXPECT_EQ(read(false).problems[0].choices.x, read(true).problems[0].choices.x);
  EXPECT_EQ(read(true).history.card.skipped_rows(0).reason(),
            "its \"a\" is not a number, and counts as missing");
}

TEST(MachineShop, HasAReadablePlantWithTheTurningMachinesAsAFork) {
  NEED_DATA("route/production_events.csv.gz");
  const Read read = Must(ReadReal("production_events.csv.gz",
                                  "unit: 'order' step: 'machine' time: 'start' minimise: 'qty_rejected'"));
  const std::vector<std::string> choices = read.Arcs(&v1::PlantArc::choice);
  for (const int machine : {4, 5, 6, 8, 9})
    EXPECT_THAT(choices,
                testing::Contains(absl::StrCat("(start)>Machine ", machine, " - Turning & Milling")));
  // Those orders were under way when the log began.
  EXPECT_THAT(read.Arcs(&v1::PlantArc::hidden), IsSupersetOf({"(start)>Quality Check 1"}));
  EXPECT_THAT(read.Arcs(&v1::PlantArc::on_return), ElementsAre("Quality Check 1>Packing"));
  EXPECT_LT(read.Arcs([](const v1::PlantArc& arc) { return !arc.hidden(); }).size(), 40);
  EXPECT_THAT(read.InputsOf(0), ElementsAre("order_qty", "part"));
}

TEST(MachineShop, NeverLearnsRejectsFromTheirQuantity) {
  NEED_DATA("route/production_orders.csv.gz");
  const std::string settings = "route: 'first_machine' minimise: 'any_reject' ";
  EXPECT_THAT(Must(ReadReal("production_orders.csv.gz", settings)).InputsOf(0),
              ElementsAre("order_qty", "part"));
  EXPECT_THAT(ReadReal("production_orders.csv.gz", settings + "inputs: 'qty_rejected'"),
              FailsWith(StatusCode::kFailedPrecondition, "cannot be an input"));
}

}  // namespace
}  // namespace tundish::route
