// Planted causes; a year of units against a few days'; and the console at a hub.
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>

#include <future>
#include <random>

#include "common/base/services.h"
#include "common/base/status.h"
#include "common/table/csv_writer.h"
#include "tests/services/diagnosis/unit_causes/planted.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/simulator/finishing_plant.h"
#include "tools/simulator/production.h"
#include "tools/simulator/strip_mill.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::bench {
namespace {

namespace v1 = graph::v1;

// Seeds 1 and 2 chose the settings.
constexpr uint32_t kTestSeed = 50;

absl::Status UnitCauses() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph,diagnosis"}));
  const std::vector<int> confirmed = {30, 100, 600};
  for (const auto& [name, trial] : std::vector<std::pair<std::string, test::PlantedTrial>>{
           {"with signs", {kTestSeed, 4000, 0, confirmed}},
           {"without signs", {kTestSeed, 4000, 0, confirmed, false}},
           {"one cause has 40 %", {kTestSeed, 4000, 0.4}}}) {
    ASSIGN_OR_RETURN(const test::PlantedScores scores, test::ScorePlantedCauses(*stack, trial));
    Report({.what = absl::StrCat(name, ": true cause first, of ", scores.cases),
            .tundish = scores.with_readings,
            .peer_name = "the graph alone",
            .peer = scores.graph_alone,
            .higher_is_better = true,
            .wanted_advantage =
                trial.has_signs && trial.commonest_share == 0 ? std::optional(2.0) : std::nullopt});
    for (size_t i = 0; i < scores.with_confirmed.size(); ++i)
      Report({.what = absl::StrCat("  after ", confirmed[i], " confirmed cases a defect"),
              .tundish = scores.with_confirmed[i]});
  }
  return absl::OkStatus();
}

absl::StatusOr<double> PageMs(const test::Stack& stack, const std::string& text,
                              const std::vector<std::string>& links) {
  std::vector<std::string> command = {"bash",
                                      "-c",
                                      R"(CHROMIUM=$(command -v chromium) exec node "$@")",
                                      "node",
                                      test::SourcePath("tools/benchmarks/page_time.mjs"),
                                      "http://" + Loopback(stack.port()),
                                      stack.data() / "admin.token",
                                      text};
  command.insert(command.end(), links.begin(), links.end());
  ASSIGN_OR_RETURN(const test::Ran ran, test::RunProgram(command));
  double ms = 0;
  if (!absl::SimpleAtod(ran.output, &ms)) return absl::InternalError(ran.errors);
  return ms;
}

absl::Time EndOf(int heat) { return absl::FromUnixSeconds(1'500'000'000) + heat * simulator::kTapToTap; }

// A stack with the demo's graph and small models, which grows by heats.
class Plant {
 public:
  using Times = std::vector<std::pair<std::string, double>>;

  explicit Plant(const test::Stack& stack, client::Client graph, client::Client diagnosis)
      : stack_(stack), graph_(std::move(graph)), diagnosis_(std::move(diagnosis)) {}

  absl::Status Train() const {
    ASSIGN_OR_RETURN(const Table coils, simulator::SimulateStrip(200, 0));
    ASSIGN_OR_RETURN(const simulator::Finishing routes,
                     simulator::SimulateFinishing({.coils = 400, .as_log = true}));
    const std::string strip = stack_.folder() / "strip.csv", finishing = stack_.folder() / "finishing.csv";
    RETURN_IF_ERROR(WritePrivateFile(strip, ToCsv(coils)));
    RETURN_IF_ERROR(WritePrivateFile(finishing, ToCsv(routes.history)));
    for (const std::vector<std::string>& command :
         {std::vector<std::string>{"graph", "import", "g",
                                   test::SourcePath("deploy/demo/units/slab-caster.csv"),
                                   test::SourcePath("deploy/demo/units/slab-caster-entities.csv")},
          {"property", "train", "strip", strip, "--target", "yield_mpa"},
          {"route", "train", "finishing", finishing, "--unit", "coil_id", "--step", "aggregate", "--time",
           "time", "--price", "price", "--cost", "cost"}})
      RETURN_IF_ERROR(stack_.Run(command).status());
    return absl::OkStatus();
  }

  // Returns the units a second that the service took.
  absl::StatusOr<double> GrowTo(int units) {
    double seconds = 0;
    const int before = units_;
    while (units_ < units) {
      v1::RecordUnitsRequest request;
      while (request.units_size() < 2000) {
        ++heats_;
        ASSIGN_OR_RETURN(simulator::Production made,
                         simulator::Produce(heats_, EndOf(heats_), {.seed = kTestSeed}));
        for (v1::Unit& unit : made.units) {
          if (heats_ % 3 == 0 && unit.kind() == "coil" && !unit.defects().empty())
            defective_.push_back(unit.id());
          *request.add_units() = std::move(unit);
        }
      }
      v1::RecordUnitsResponse response;
      ASSIGN_OR_RETURN(const double taken, Seconds([&] { return graph_.Call(request, response); }));
      seconds += taken;
      units_ += request.units_size();
    }
    return (units_ - before) / seconds;
  }

  // In milliseconds, each about units from all over the store.
  absl::StatusOr<Times> Measure() {
    Times times;
    const auto heat = [&] { return 1 + static_cast<int>(random_() % heats_); };
    const auto coil = [&] { return defective_[random_() % defective_.size()]; };
    const auto time = [&](const std::string& what, int runs,
                          absl::FunctionRef<absl::Status()> work) -> absl::Status {
      ASSIGN_OR_RETURN(const double seconds, MedianSeconds(runs, work));
      times.emplace_back(what, 1e3 * seconds);
      return absl::OkStatus();
    };
    v1::GetUnitRequest up;
    v1::GetUnitResponse found;
    RETURN_IF_ERROR(
        time("a coil up to its heat", 500, [&] { return up.set_id(coil()), graph_.Call(up, found); }));
    v1::TraceUnitsRequest down, shift;
    v1::TraceUnitsResponse traced;
    RETURN_IF_ERROR(time("a heat down to its coils", 500,
                         [&] { return down.set_id(simulator::HeatId(heat())), graph_.Call(down, traced); }));
    shift.set_equipment("Caster 2");
    RETURN_IF_ERROR(time("a caster's shift down to its coils", 500, [&] {
      shift.mutable_start_time()->set_seconds(absl::ToUnixSeconds(EndOf(heat())));
      shift.mutable_end_time()->set_seconds(shift.start_time().seconds() + 8 * 3600);
      return graph_.Call(shift, traced);
    }));
    RETURN_IF_ERROR(time("tundish units trace HEAT", 11,
                         [&] { return stack_.Run({"units", "trace", simulator::HeatId(heat())}).status(); }));
    diagnosis::v1::RankUnitCausesRequest ranking;
    ranking.set_graph("g");
    ranking.add_cases()->set_defect("slivers");
    *ranking.mutable_cases(0)->mutable_values() = found.values();
    diagnosis::v1::RankUnitCausesResponse ranked;
    RETURN_IF_ERROR(time("a unit's causes", 500, [&] { return diagnosis_.Call(ranking, ranked); }));
    v1::FindAssociationsRequest many;
    many.set_defect("slivers");
    many.set_max_units(4000);
    v1::FindAssociationsResponse associated;
    RETURN_IF_ERROR(time("associations among 4,000 coils", 5, [&] { return graph_.Call(many, associated); }));
    v1::EditFactsRequest edit;
    edit.set_graph("g");
    v1::Triple& fact = *edit.add_add();
    fact.set_relation("near");
    fact.set_tail("caster");
    v1::EditFactsResponse edited;
    RETURN_IF_ERROR(time("an edit of the defect graph", 51,
                         [&] { return fact.set_head(absl::StrCat(random_())), graph_.Call(edit, edited); }));
    std::vector<std::string> links(15);
    for (std::string& link : links) link = "units/unit?id=" + coil();
    ASSIGN_OR_RETURN(const double page, PageMs(stack_, "Inferred from", links));
    times.emplace_back("the unit page, loaded afresh in Chromium", page);
    return times;
  }

 private:
  const test::Stack& stack_;
  client::Client graph_, diagnosis_;
  std::mt19937 random_;
  int heats_ = 0, units_ = 0;
  // Coils for which every panel has an answer.
  std::vector<std::string> defective_;
};

absl::Status Units() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start());
  ASSIGN_OR_RETURN(const client::Client graph, stack->Connect("graph"));
  ASSIGN_OR_RETURN(const client::Client diagnosis, stack->Connect("diagnosis"));
  Plant plant(*stack, graph, diagnosis);
  RETURN_IF_ERROR(plant.Train());
  RETURN_IF_ERROR(plant.GrowTo(10'000).status());
  ASSIGN_OR_RETURN(const Plant::Times few, plant.Measure());
  ASSIGN_OR_RETURN(const double rate, plant.GrowTo(1'000'000));
  Report({.what = "recording a million units, 2,000 a call", .unit = "/s", .tundish = rate});
  Report({.what = "their store",
          .unit = "MB",
          .tundish = std::filesystem::file_size(stack->data() / "graph.sqlite") / 1e6});
  ASSIGN_OR_RETURN(const Plant::Times many, plant.Measure());
  for (size_t i = 0; i < few.size(); ++i) {
    Report({.what = "of a million: " + many[i].first,
            .unit = "ms",
            .tundish = many[i].second,
            .peer_name = "of 10,000",
            .peer = few[i].second,
            .wanted_advantage = 0.5});
  }
  return absl::OkStatus();
}

absl::Status UnitImport() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph"}));
  ASSIGN_OR_RETURN(const client::Client graph, stack->Connect("graph"));
  ASSIGN_OR_RETURN(const Table sheet, simulator::ProductionSheet(5000, {.seed = kTestSeed}));
  const std::string file = stack->folder() / "units.csv";
  RETURN_IF_ERROR(WritePrivateFile(file, ToCsv(sheet)));
  auto importing = std::async(std::launch::async, [&] {
    return Seconds([&] { return stack->Run({"units", "import", file}).status(); });
  });
  v1::RecordUnitsRequest report;
  v1::Unit& unit = *report.add_units();
  unit.set_kind("coil");
  unit.add_parents("slab");
  int coils = 0;
  v1::RecordUnitsResponse response;
  const auto send = [&] { return unit.set_id(absl::StrCat(++coils)), graph.Call(report, response); };
  double longest = 0;
  while (importing.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    ASSIGN_OR_RETURN(const double seconds, Seconds(send));
    longest = std::max(longest, seconds);
  }
  ASSIGN_OR_RETURN(const double seconds, importing.get());
  Report(
      {.what = absl::StrCat("tundish units import, ", sheet.rows(), " rows of ", sheet.width(), " columns"),
       .unit = "s",
       .tundish = seconds});
  Report({.what = "the slowest other write meanwhile", .unit = "ms", .tundish = 1e3 * longest});
  ASSIGN_OR_RETURN(const double one, MedianSeconds(500, send));
  Report({.what = "recording one coil", .unit = "ms", .tundish = 1e3 * one});
  return absl::OkStatus();
}

absl::Status Hub() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start());
  std::string facts = "head,relation,tail\n";
  for (int i = 0; i < 10'000; ++i)
    absl::StrAppendFormat(&facts, "cause %d,causes,hub\n%s", i,
                          i < 24 ? absl::StrCat("reason ", i, ",causes,small\n") : "");
  RETURN_IF_ERROR(WritePrivateFile(stack->folder() / "hub.csv", facts));
  RETURN_IF_ERROR(stack->Run({"graph", "import", "g", stack->folder() / "hub.csv"}).status());
  const auto ms = [&](const std::string& text, const std::string& link) {
    return PageMs(*stack, text, std::vector(7, link));
  };
  for (const auto& [page, link, text] : {std::tuple("Explore", "explore?graph=g&entity=", "Its root causes"),
                                         {"Root causes", "causes?graph=g&defect=", "direct causes"}}) {
    ASSIGN_OR_RETURN(const double small, ms(text, absl::StrCat(link, "small")));
    ASSIGN_OR_RETURN(const double hub, ms(text, absl::StrCat(link, "hub")));
    Report({.what = absl::StrCat(page, " at 10,000 neighbours, loaded afresh"),
            .unit = "ms",
            .tundish = hub,
            .peer_name = "at 24",
            .peer = small,
            .wanted_advantage = 0.5});
  }
  ASSIGN_OR_RETURN(const double search,
                   ms("1 of 10,000", "explore?graph=g&entity=hub Find%20among%20them=9876"));
  Report({.what = "finding one of them by its name", .unit = "ms", .tundish = search, .bound = 1000});
  return absl::OkStatus();
}

const bool registered = Register("unit-causes", UnitCauses) && Register("units", Units) &&
                        Register("unit-import", UnitImport) && Register("hub", Hub);

}  // namespace
}  // namespace tundish::bench
