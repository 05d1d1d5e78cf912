#include "tests/support/works.h"

#include <random>

#include "common/base/status.h"
#include "tests/support/paths.h"

namespace tundish::test {
namespace {

std::string EntityName(int number) {
  constexpr std::array kStates = {"worn", "cracked", "blocked", "loose", "overheated", "bent", "leaking"};
  constexpr std::array kParts = {"roll",  "nozzle", "mould", "bearing", "pump",   "valve",
                                 "guide", "seal",   "shaft", "ladle",   "spindle"};
  return absl::StrCat(kStates[number % kStates.size()], " ", kParts[number % kParts.size()], " ", number);
}

// Each of five faults has four likely signs among twenty.
std::string Cases(int count, bool with_faults, std::mt19937 random) {
  constexpr std::array kFaults = {"bearing", "seal", "winding", "coupling", "impeller"};
  constexpr int kSigns = 20;
  std::string text = with_faults ? "fault," : "";
  for (int sign = 0; sign < kSigns; ++sign)
    absl::StrAppend(&text, "sign ", sign, sign + 1 < kSigns ? "," : "\n");
  for (int i = 0; i < count; ++i) {
    const int fault = random() % kFaults.size();
    if (with_faults) absl::StrAppend(&text, kFaults[fault], ",");
    for (int sign = 0; sign < kSigns; ++sign) {
      const bool present = random() % 100 < (sign % kFaults.size() == fault ? 75 : 15);
      absl::StrAppend(&text, present ? "yes" : "no", sign + 1 < kSigns ? "," : "\n");
    }
  }
  return text;
}

}  // namespace

// Causes lead to entities with slightly higher numbers, so that chains meet and rules can be found.
absl::Status Works::WriteGraph() {
  std::mt19937 random(size_.seed);
  const int entities = size_.facts / 3;
  const auto line = [&](int i) {
    const int head = i % entities;
    return absl::StrCat(EntityName(head), i % 5 == 4 ? ",remedy," : ",causes,",
                        EntityName(head + 1 + (i < entities ? 0 : random() % 8)), "\n");
  };
  cause_ = EntityName(20);
  defect_ = EntityName(23);
  std::string facts = "head,relation,tail\n", queries = facts, triples = facts, report;
  for (int i = 0; i < size_.facts; ++i) facts += line(i);
  for (int i = 0; i < size_.rows; ++i) {
    const int head = random() % (entities - 2);
    absl::StrAppend(&queries, EntityName(head), ",causes,\n");
    triples += line(head + entities);
    absl::StrAppend(&report, "The ", EntityName(head), " caused ", EntityName(head + 2), ".\n");
  }
  RETURN_IF_ERROR(WritePrivateFile(File("facts.csv"), facts));
  RETURN_IF_ERROR(WritePrivateFile(File("queries.csv"), queries));
  RETURN_IF_ERROR(WritePrivateFile(File("triples.csv"), triples));
  return WritePrivateFile(File("report.txt"), report);
}

absl::Status Works::WriteSimulated(std::string_view name, std::vector<std::string> arguments,
                                   int rows) const {
  // Questions come from another seed than the rows that a model learns.
  arguments.insert(arguments.begin(),
                   {"tundish-simulator", "--seed", absl::StrCat(size_.seed + name.starts_with("new-"))});
  ASSIGN_OR_RETURN(Ran ran, RunProgram(std::move(arguments)));
  if (ran.status != 0) return absl::InternalError(ran.errors);
  size_t end = 0;
  for (int row = -1; row < rows && end < ran.output.size(); ++row) end = ran.output.find('\n', end) + 1;
  ran.output.resize(end);
  return WritePrivateFile(File(name), ran.output);
}

absl::StatusOr<Works> Works::Simulate(const WorksSize& size) {
  ASSIGN_OR_RETURN(TemporaryFolder folder, TemporaryFolder::Make());
  Works works(std::move(folder), size);
  const std::string coils = absl::StrCat(size.coils), rows = absl::StrCat(size.rows);
  const std::string motors = absl::StrCat(size.motors);
  RETURN_IF_ERROR(works.WriteGraph());
  RETURN_IF_ERROR(
      WritePrivateFile(works.File("cases.csv"), Cases(size.coils, true, std::mt19937(size.seed))));
  RETURN_IF_ERROR(
      WritePrivateFile(works.File("new-cases.csv"), Cases(size.rows, false, std::mt19937(size.seed + 1))));
  RETURN_IF_ERROR(works.WriteSimulated("coils.csv", {"--coils", coils}));
  RETURN_IF_ERROR(works.WriteSimulated("new-coils.csv", {"--coils", rows}));
  RETURN_IF_ERROR(works.WriteSimulated("new-coil.csv", {"--coils", "1"}));
  RETURN_IF_ERROR(works.WriteSimulated("routes.csv", {"finishing", "--coils", coils}));
  RETURN_IF_ERROR(works.WriteSimulated("new-routes.csv", {"finishing", "--coils", rows}));
  RETURN_IF_ERROR(works.WriteSimulated("motors.csv", {"motors", "--count", motors}));
  RETURN_IF_ERROR(works.WriteSimulated("new-motors.csv", {"motors", "--count", motors}, size.rows));
  RETURN_IF_ERROR(works.WriteSimulated("units.csv", {"units", "--heats", absl::StrCat(size.heats)}));
  RETURN_IF_ERROR(
      works.WriteSimulated("same-units.csv", {"units", "--heats", absl::StrCat(size.heats)}, size.rows));
  RETURN_IF_ERROR(works.WriteSimulated("vibration.csv", {"vibration", "outer"}));
  return works;
}

std::vector<SetUpStep> Works::Imports() const {
  return {{"graph import", "graph", {"graph", "import", "g", File("facts.csv")}},
          {"graph import, to edit", "graph", {"graph", "import", "edited", File("facts.csv")}},
          {"graph import, of signs",
           "graph",
           {"graph", "import", "caster", SourcePath("deploy/demo/units/slab-caster.csv"),
            SourcePath("deploy/demo/units/slab-caster-entities.csv")}},
          {"units import", "graph", {"units", "import", File("units.csv")}}};
}

std::vector<SetUpStep> Works::Trainings() const {
  return {
      {"rules mine", "reasoning_evaluator", {"rules", "mine", "g", "--rounds", "0"}},
      {"links train",
       "link_prediction",
       {"links", "train", "g", "--time-budget", absl::StrCat(size_.link_budget_seconds, "s")}},
      {"property train", "property", {"property", "train", "g", File("coils.csv"), "--target", "yield_mpa"}},
      {"diagnosis train", "diagnosis", {"diagnosis", "train", "g", File("cases.csv"), "--cause", "fault"}},
      {"failure train",
       "diagnosis",
       {"failure", "train", "motors", File("motors.csv"), "--unit", "motor", "--time", "day", "--failed",
        "failed"}},
      {"route train",
       "route",
       {"route", "train", "g", File("routes.csv"), "--route", "line", "--price", "price", "--cost", "cost"}}};
}

absl::Status Works::SetUp(const Stack& stack) const {
  for (const std::vector<SetUpStep>& steps : {Imports(), Trainings()}) {
    for (const SetUpStep& step : steps) {
      if (const auto ran = stack.Run(step.command); !ran.ok()) return WithContext(ran.status(), step.name);
    }
  }
  return absl::OkStatus();
}

}  // namespace tundish::test
