// The unit commands, the simulated plant at play, and the example clients.
#include <csignal>

#include "tests/support/command_test.h"

namespace tundish::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class UnitCommands : public CommandTest {
 protected:
  std::string Simulated(const std::string& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "tundish-simulator");
    return File(name, Must(RunProgram(arguments)).output);
  }
};

TEST_F(UnitCommands, TakeAPlantsSheetsToOneSlabsCauseWithoutTouchingTheGraph) {
  Start({"--only", "graph,diagnosis"});
  Run({"graph", "import", "plant",
       File("causes.csv",
            "head,relation,tail,weight\nbulging,causes,centre segregation,3\nhigh superheat,causes,centre "
            "segregation,1\n")});
  const std::string revisions = Run({"graph", "history", "plant"});
  Run({"units", "import", File("heats.csv", "Heat;Superheat (°C)\n071;41,5\n072;22\n")});
  EXPECT_THAT(Run({"units", "import",
                   File("slabs.csv",
                        "slab no,heat,caster,time,Befund\nS1,071,2,2026-03-01 07:00,center segregation\n"
                        "S2,072,2,2026-03-01 15:00,center segregation\n"),
                   "--role", "Befund=defect"}),
              HasSubstr("2 new units, 0 updated, 2 unchanged"));
  Run({"units", "import", File("coils.csv", "id,parent\n=C1,S1\nC2,S2\n"), "--kind", "coil"});
  EXPECT_EQ(Run({"graph", "history", "plant"}), revisions);
  EXPECT_THAT(Run({"units", "show", "=C1"}), AllOf(HasSubstr("heat 071"), HasSubstr("Superheat (°C): 41.5")));
  EXPECT_EQ(Run({"units", "values", "C2", "072"}), "id,Superheat (°C)\nC2,22\n072,22\n");
  EXPECT_THAT(Run({"units", "trace", "--equipment", "caster 2", "--from", "2026-03-01 06:00", "--until",
                   "2026-03-01 14:00", "--kind", "coil", "--format", "csv"}),
              EndsWith("simulated\n'=C1,coil,S1,,,no\n"));
  EXPECT_THAT(Refusal({"units", "trace", "--equipment", "caster 2", "--from", "dawn"}),
              HasSubstr("is not a time"));

  EXPECT_THAT(Run({"units", "causes", "plant", "S1"}), HasSubstr("1. bulging  75 %"));
  Run({"graph", "import", "plant",
       File("signs.csv", "name,type,reading,unit,above\nhigh superheat,cause,superheat,°C,35\n")});
  EXPECT_THAT(Run({"units", "causes", "plant", "S1"}),
              AllOf(HasSubstr("1. high superheat  73 %"), HasSubstr("is 41.5, above the limit of 35 °C")));
  EXPECT_THAT(Run({"units", "causes", "plant", "S2"}), HasSubstr("1. bulging  94 %"));

  EXPECT_THAT(Refusal({"units", "confirm", "plant", "S1", "luck"}), HasSubstr("choose from: \"bulging\""));
  Run({"units", "confirm", "plant", "--file",
       File("found.csv", "slab,root cause\nS1,High superheat\nS2,bulging\n")});
  ASSERT_OK(stack_->Restart());
  EXPECT_THAT(Run({"units", "causes", "plant", "S1"}),
              AllOf(HasSubstr("2 confirmed cases"), HasSubstr("Confirmed by admin: high superheat")));
  Run({"units", "withdraw", "plant", "S1"});
  EXPECT_THAT(Run({"units", "causes", "plant", "S1"}),
              AllOf(HasSubstr("1 confirmed case\n"), Not(HasSubstr("Confirmed by"))));
  EXPECT_THAT(Run({"units", "delete", "C2", "S2"}), HasSubstr("Deleted 2 units"));
}

TEST_F(UnitCommands, PlayAPlantThatTheExampleClientsJoin) {
  Start({"--only", "graph,diagnosis,property,route"});
  Run({"property", "train", "strip", Simulated("simulated-strip.csv", {"--coils", "120"}), "--target",
       "yield_mpa"});
  Run({"property", "specs", "strip", File("limits.csv", "grade,target,min\n,yield_mpa,100\n")});
  Run({"route", "train", "finishing",
       Simulated("finishing-simulated.csv", {"finishing", "--log", "--coils", "300"}), "--unit", "coil_id",
       "--step", "aggregate", "--time", "time", "--price", "price", "--cost", "cost"});
  Run({"units", "play", "--heats", "1"});
  Run({"units", "play", "--heats", "2", "--every", "0"});
  EXPECT_THAT(Run({"units", "count", "--format", "csv"}), HasSubstr("kind,heat,2003\n"));
  EXPECT_THAT(Run({"datasets", "answers", "strip", "--format", "csv"}), HasSubstr("SIM-C02003-1"));
  EXPECT_THAT(Run({"datasets", "answers", "finishing", "--format", "csv"}), HasSubstr("SIM-C02001-1"));
  EXPECT_THAT(Run({"units", "show", "SIM-C01998-4"}), AllOf(HasSubstr("(simulated)"), HasSubstr("defect")));
  EXPECT_THAT(
      Run({"units", "associations", "Centre Segregation", "--propose", "slab-caster", "--format", "csv"}),
      ContainsRegex("\nsuperheat_c above [0-9]+,"));
  EXPECT_THAT(Run({"review", "list", "slab-caster", "--format", "csv"}),
              HasSubstr("high superheat_c,associated with,centre segregation"));

  const std::string token = Must(stack_->TokenFor("graph"));
  const auto day = [&](const std::string& program, const std::string& coil) {
    const Ran ran = Must(
        RunProgram({program, "127.0.0.1", absl::StrCat(stack_->port()), coil}, {"TUNDISH_TOKEN=" + token}));
    EXPECT_EQ(ran.status, 0) << ran.errors;
    return ran.output;
  };
  // The client finds `graph` down, and carries on when it is back.
  kill(Must(stack_->PidOf("graph")), SIGKILL);
  const std::string in_cpp = day("mes-day", "SIM-A");
  EXPECT_THAT(in_cpp, ContainsRegex("^new units: 1\nyield_mpa: [0-9]{3} .*\nverdict: "
                                    "VERDICT_(PASS|REVIEW)\nroute: .*pickling > .*\nlab results: 1\n$"));
  EXPECT_EQ(day("mes-day", "SIM-A"), in_cpp);
  EXPECT_EQ(day(SourcePath("tools/examples/python-client"), "SIM-B"), in_cpp);
  EXPECT_THAT(Run({"units", "trace", "SIM-C00003-1", "--format", "csv"}),
              ContainsRegex("\nSIM-A,[^\n]*\nSIM-B,[^\n]*\n$"));
}

}  // namespace
}  // namespace tundish::test
