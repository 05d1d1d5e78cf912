#include "tests/services/diagnosis/unit_causes/planted.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <map>

#include "common/base/status.h"
#include "tests/support/paths.h"
#include "tools/simulator/chance.h"
#include "tools/simulator/production.h"

namespace tundish::test {
namespace {

namespace v1 = diagnosis::v1;
using Cases = std::vector<v1::DefectCase>;
// By defect and cause.
using Counts = std::map<std::string, std::map<std::string, int>>;

constexpr size_t kAtOnce = 1000;

Counts CountsOf(const Cases& cases) {
  Counts counts;
  for (const v1::DefectCase& one : cases) ++counts[one.defect()][one.cause()];
  return counts;
}

absl::StatusOr<Cases> Simulate(uint32_t seed, int heats) {
  Cases cases;
  for (int heat = 1; heat <= heats; ++heat) {
    ASSIGN_OR_RETURN(const simulator::Production made,
                     simulator::Produce(heat, absl::Now(), {.seed = seed, .missing_share = 1.0 / 3}));
    for (const simulator::Production::Truth& truth : made.causes) cases.push_back(made.CaseOf(truth));
  }
  return cases;
}

void Skew(const Counts& counts, double share, Cases& cases) {
  simulator::Chance chance(1);
  std::erase_if(cases, [&](const v1::DefectCase& one) {
    const auto& causes = counts.at(one.defect());
    const auto& [commonest, most] =
        *std::ranges::max_element(causes, {}, [](const auto& cause) { return cause.second; });
    int others = -most;
    for (const auto& [cause, count] : causes) others += count;
    return one.cause() != commonest && chance.Between(0, 1) > most * (1 - share) / (share * others);
  });
}

absl::Status ImportGraph(const Stack& stack, const std::string& graph, const Counts& counts, bool has_signs) {
  ASSIGN_OR_RETURN(const std::string demo, ReadFile(SourcePath("deploy/demo/units/slab-caster.csv")));
  std::string facts;
  for (const std::string_view line : absl::StrSplit(demo, '\n', absl::SkipEmpty())) {
    if (!absl::StrContains(line, ",causes,") && (has_signs || !absl::StrContains(line, ",has sign,")))
      absl::StrAppend(&facts, line, "\n");
  }
  for (const auto& [defect, causes] : counts) {
    for (const auto& [cause, count] : causes)
      absl::StrAppend(&facts, cause, ",causes,", defect, ",", count, "\n");
  }
  RETURN_IF_ERROR(WritePrivateFile(stack.folder() / "planted.csv", facts));
  return stack
      .Run({"graph", "import", graph, stack.folder() / "planted.csv",
            SourcePath("deploy/demo/units/slab-caster-entities.csv")})
      .status();
}

absl::StatusOr<double> Score(const client::Client& service, const std::string& graph, const Cases& cases,
                             bool with_readings) {
  double right = 0;
  for (size_t begin = 0; begin < cases.size(); begin += kAtOnce) {
    v1::RankUnitCausesRequest request;
    request.set_graph(graph);
    request.set_max_causes(1);
    for (size_t i = begin; i < std::min(begin + kAtOnce, cases.size()); ++i) {
      v1::DefectCase& asked = *request.add_cases();
      asked.set_defect(cases[i].defect());
      if (with_readings) *asked.mutable_values() = cases[i].values();
    }
    v1::RankUnitCausesResponse response;
    RETURN_IF_ERROR(service.Call(request, response));
    for (int i = 0; i < response.rankings_size(); ++i) {
      if (!response.rankings(i).error().empty()) return absl::InternalError(response.rankings(i).error());
      right += response.rankings(i).causes(0).name() == cases[begin + i].cause() ? 1 : 0;
    }
  }
  return right / cases.size();
}

}  // namespace

absl::StatusOr<PlantedScores> ScorePlantedCauses(const Stack& stack, const PlantedTrial& trial) {
  ASSIGN_OR_RETURN(Cases cases, Simulate(2 * trial.seed, trial.heats));
  ASSIGN_OR_RETURN(Cases past, Simulate(2 * trial.seed + 1, trial.heats));
  if (trial.commonest_share > 0) {
    const Counts natural = CountsOf(cases);
    for (Cases* some : {&cases, &past}) Skew(natural, trial.commonest_share, *some);
  }
  const std::string graph =
      absl::StrCat("planted-", trial.seed, "-", trial.commonest_share, trial.has_signs ? "" : "-bare");
  RETURN_IF_ERROR(ImportGraph(stack, graph, CountsOf(cases), trial.has_signs));
  ASSIGN_OR_RETURN(const client::Client service, stack.Connect("diagnosis"));
  PlantedScores scores{.cases = static_cast<int>(cases.size())};
  ASSIGN_OR_RETURN(scores.graph_alone, Score(service, graph, cases, false));
  ASSIGN_OR_RETURN(scores.with_readings, Score(service, graph, cases, true));
  for (const int wanted : trial.confirmed) {
    std::map<std::string, v1::ConfirmUnitCausesRequest> by_defect;
    for (const v1::DefectCase& one : past) {
      if (by_defect[one.defect()].cases_size() < wanted) *by_defect[one.defect()].add_cases() = one;
    }
    for (auto& [defect, request] : by_defect) {
      if (request.cases_size() < wanted)
        return InvalidArgument("too few heats for ", wanted, " cases of ", defect);
      request.set_graph(graph);
      v1::ConfirmUnitCausesResponse response;
      RETURN_IF_ERROR(service.Call(request, response));
    }
    ASSIGN_OR_RETURN(scores.with_confirmed.emplace_back(), Score(service, graph, cases, true));
  }
  return scores;
}

}  // namespace tundish::test
