#include "common/base/address.h"
#include "common/base/services.h"
#include "tests/support/command_test.h"

namespace tundish::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class CommandLine : public CommandTest {};

TEST_F(CommandLine, GoesFromASheetToRootCauses) {
  Start({});
  const std::string sheet = File(
      "sheet.csv",
      "Caster 2\r\nDefect;Cause;Remedy\r\ncrack;bulging;align rolls\r\nbulging;worn roll;change roll\r\n");
  EXPECT_THAT(Refusal({"graph", "import", "g", sheet}), HasSubstr("--link \"Cause,causes,Defect\""));
  EXPECT_THAT(
      Run({"graph", "import", "g", "--link", "cause,causes,defect", "--link", "defect,remedy,remedy", sheet}),
      HasSubstr("4 new facts"));
  EXPECT_THAT(Run({"causes", "g", "Cracks"}),
              testing::AllOf(HasSubstr("worn roll"), HasSubstr("align rolls"), HasSubstr("sheet.csv")));
  Run({"graph", "add", "g", "cold mould", "causes", "crack", "--weight", "2"});
  EXPECT_THAT(Run({"causes", "g", "crack", "--format", "csv"}), HasSubstr("\n1,cold mould,recorded"));
  EXPECT_THAT(Refusal({"causes", "g", "worn"}), HasSubstr("\"worn roll\""));
}

TEST_F(CommandLine, TrainsOnAMillsWorkbookAsItIsAndFlagsAnotherGrade) {
  NEED_DATA("property/raw");
  Start({"--only", "property"});
  const std::filesystem::path raw = DataPath("property/raw");
  const std::string card = Run({"property", "train", "m", raw / "plate_c.xlsx", "--target", "实验屈服值"});
  EXPECT_THAT(card, testing::ContainsRegex("left out +column 1 [^\n]*实验抗拉值[^\n]*实验伸长率"));
  for (const char* file : {"plate_test.xlsx", "plate_test.csv"}) {
    const std::vector<std::string> lines = absl::StrSplit(
        Run({"property", "predict", "m", raw / file, "--format", "csv"}), '\n', absl::SkipEmpty());
    ASSERT_EQ(lines.size(), 279);
    EXPECT_THAT(std::span(lines).subspan(1),
                testing::Each(testing::ContainsRegex(
                    "^[0-9]+,,实验屈服值,[23][0-9][0-9].*Q235B.* is not in the training data")));
  }
  EXPECT_THAT(Refusal({"property", "predict", "m", File("few.csv", "C,Mn\n0.1,1\n")}),
              HasSubstr("\"终轧温度\""));
}

TEST_F(CommandLine, JudgesExplainsAndDesignsCoilsAndTakesTheirResults) {
  Start({"--only", "property"});
  const auto simulated = [&](const std::string& name, std::vector<std::string> flags) {
    flags.insert(flags.begin(), "tundish-simulator");
    return File(name, Must(RunProgram(flags)).output);
  };
  const std::string coils = simulated("coils.csv", {"--coils", "150"});
  Run({"property", "train", "m", coils, "--target", "yield_mpa", "tensile_mpa", "elongation_pct", "--method",
       "gcn"});
  const std::string limits =
      Run({"property", "specs", "m", simulated("specs.csv", {"--specifications"}), "--format", "csv"});
  EXPECT_EQ(Run({"property", "specs", "m", File("again.csv", limits), "--format", "csv"}), limits);
  EXPECT_THAT(Run({"property", "predict", "m", coils, "--id", "coil_id"}),
              testing::ContainsRegex("pass .*version 2"));
  EXPECT_THAT(Run({"property", "explain", "m", coils, "--row", "2"}), HasSubstr("Similar: S0-C0000002"));
  EXPECT_THAT(Refusal({"property", "design", "m", coils, "--adjust", "Mn=0.5:", "--limit", "yield=1500:"}),
              HasSubstr("cannot be reached"));
  EXPECT_THAT(Run({"property", "metallurgy", File("steel.csv", "Carbon;Mn;Si\n0,16;0,5;0,13\n")}),
              HasSubstr("801.7"));
  EXPECT_THAT(Run({"datasets", "outcomes", "m", coils, "--id", "coil_id"}),
              HasSubstr("Recorded 150 outcomes; 0 "));
  Run({"datasets", "withdraw", "m", "S0-C0000002"});
  EXPECT_THAT(Run({"property", "live", "m", "--format", "csv"}), HasSubstr("\nyield_mpa,149,"));
  EXPECT_THAT(Run({"datasets", "append", "m", coils}), HasSubstr("already"));
  EXPECT_EQ(Run({"datasets", "export", "m"}), Must(ReadFile(coils)));
}

TEST_F(CommandLine, EditsAndExploresAGraph) {
  Start({"--only", "graph"});
  Run({"graph", "import", "g",
       File("a.csv", "head,relation,tail,weight\na,feeds,b,3\nb,causes,c,\nc,causes,=d,\n")});
  Run({"graph", "edit", "g", "a", "feeds", "b", "--head", "z"});
  Run({"graph", "edit", "g", "b", "causes", "c", "--weight", "0.5"});
  Run({"graph", "role", "g", "feeds", "cause-to-effect"});
  Run({"graph", "describe", "g", "z", "--label", "\x1B[2JZed", "--alias", "omega", "--set", "unit=mm"});
  const std::string exported = Run({"graph", "export", "g"});
  EXPECT_EQ(exported,
            "head,relation,tail,weight,role\nb,causes,c,0.5,\nc,causes,'=d,,\nz,feeds,b,3,cause-to-effect\n");
  EXPECT_EQ(Run({"graph", "paths", "g", "omega", "c"}), "\\x1b[2JZed —feeds→ b —causes→ c\n");
  EXPECT_THAT(Run({"graph", "neighbours", "g", "c", "--format", "csv"}),
              HasSubstr("b,causes,c,0.5,2,a.csv row 3"));
  EXPECT_THAT(Run({"graph", "search", "g", "omgea", "--format", "json"}), HasSubstr("\"unit\": \"mm\""));
  Run({"graph", "import", "copy", File("export.csv", exported)});
  EXPECT_EQ(Run({"graph", "export", "copy"}), exported);
  Run({"graph", "delete", "g", "z", "feeds", "b"});
  EXPECT_THAT(Run({"graph", "undo", "g", "1"}), HasSubstr("removed 1 fact "));
  EXPECT_THAT(Run({"graph", "history", "g", "--format", "csv"}),
              HasSubstr(",admin,7,imported 3 rows of a.csv"));
}

TEST_F(CommandLine, ImportsNoneOfSeveralFilesIfOneIsBad) {
  Start({"--only", "graph"});
  EXPECT_THAT(
      Refusal({"graph", "import", "g", File("good.csv", "a,causes,b\n"), File("bad.csv", "x,y\n1,2\n")}),
      HasSubstr("bad.csv"));
  EXPECT_EQ(Run({"graph", "list", "--format", "csv"}), "graph,revision,entities,facts\n");
}

TEST_F(CommandLine, ReachesARemoteStackWithItsOwnTokenOnly) {
  Start({"--only", "graph"});
  const std::string server = Loopback(stack_->port());
  EXPECT_THAT(Refusal({"graph", "list", "--server", server}), HasSubstr("send a token"));
  const std::string token = File("token", Run({"tokens", "add", "mes", "--days", "1"}));
  const std::string config =
      File("remote.toml", absl::StrFormat("server = \"%s\"\ntoken-file = \"%s\"\n", server, token));
  EXPECT_THAT(Run({"--config", config, "graph", "list"}), StartsWith("graph"));
  EXPECT_THAT(Refusal({"--config", config, "graph", "add", "g", "a", "causes", "b"}),
              HasSubstr("needs the role editor"));
  EXPECT_THAT(Run({"tokens", "revoke", "mes"}), Not(HasSubstr("mes")));
  EXPECT_THAT(Refusal({"--config", config, "graph", "list"}), HasSubstr("not known"));
}

TEST_F(CommandLine, KeepsItsDataPrivateAndRefusesASecondStackOnItsFolderOrPorts) {
  Start({"--only", "graph"});
  for (const auto& entry : std::filesystem::recursive_directory_iterator(stack_->data())) {
    EXPECT_EQ(entry.status().permissions() & ~std::filesystem::perms::owner_all, std::filesystem::perms::none)
        << entry;
  }
  EXPECT_THAT(Refusal({"up", "--detach"}), HasSubstr("already"));
  EXPECT_THAT(Refusal({"up", "--data", stack_->folder() / "other", "--port", absl::StrCat(stack_->port())}),
              HasSubstr("is in use"));
  EXPECT_THAT(Run({"status", "--format", "csv"}),
              testing::MatchesRegex("service,address,pid,state\ngraph,.*,serving\n"));
}

TEST_F(CommandLine, StopsEveryProcessOnCtrlCAndRunsDetachedUntilDown) {
  Start({});
  std::vector<int> pids;
  pids.reserve(kProcesses.size());
  for (const std::string_view process : kProcesses) pids.push_back(Must(stack_->PidOf(process)));
  EXPECT_EQ(stack_->supervisor().Stop(SIGINT, absl::Seconds(30)), 0);
  for (const int pid : pids) EXPECT_NE(kill(pid, 0), 0);
  EXPECT_THAT(Refusal({"graph", "list"}), HasSubstr("tundish up"));

  EXPECT_THAT(Run({"up", "--detach", "--only", "graph", "--port", absl::StrCat(stack_->port())}),
              HasSubstr("/#token="));
  EXPECT_OK(stack_->Run({"graph", "list"}));
  EXPECT_EQ(Run({"down"}), "Stopped.\n");
  EXPECT_TRUE(IsPortFree(PortOf("graph", stack_->port())));
}

}  // namespace
}  // namespace tundish::test
