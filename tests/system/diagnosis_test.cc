// The diagnosis commands, from each kind of knowledge.
#include "tests/support/command_test.h"

namespace tundish::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Diagnosis : public CommandTest {
 protected:
  void SetUp() override { Start({"--only", "graph", "diagnosis"}); }
  std::string Predict(const std::string& model, std::string_view cases, std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"diagnosis", "predict", model, File("cases.csv", cases), "--format", "csv"});
    return Run(flags);
  }
};

TEST_F(Diagnosis, StartsFromATroubleshootingSheetAndLearnsFromCasesAndConfirmations) {
  const std::string sheet =
      File("sheet.csv",
           "Fault;Symptom;Remedy\nwear;noise;new bearing\nwear;heat;\ncavitation;noise;open the "
           "valve\ncavitation;low head;\n");
  EXPECT_THAT(Refusal({"graph", "import", "pump", sheet}), HasSubstr("--link \"Fault,has sign,Symptom\""));
  Run({"graph", "import", "pump", sheet, "--link", "Fault,has sign,Symptom", "--link",
       "Fault,remedy,Remedy"});
  Run({"diagnosis", "train", "pump", "--graph", "pump"});
  EXPECT_THAT(
      Run({"diagnosis", "explain", "pump", "--present", "noise", "--absent", "heat", "--case", "007"}),
      AllOf(StartsWith("Likely: cavitation"), HasSubstr("open the valve"),
            HasSubstr("Check next: low head")));
  EXPECT_THAT(Run({"diagnosis", "explain", "pump", "--absent", "noise"}),
              StartsWith("Healthy, as far as was checked: \"noise\""));
  EXPECT_THAT(Refusal({"diagnosis", "explain", "pump", "--present", "noize"}),
              HasSubstr("no sign \"noize\"; it has: \"noise\""));
  EXPECT_THAT(Run({"diagnosis", "evaluate", "pump", "--format", "csv"}), HasSubstr(",1,4,0.75,1,,0\n"));

  EXPECT_THAT(Refusal({"diagnosis", "confirm", "pump", "007", "rust"}), HasSubstr("no cause \"rust\""));
  Run({"diagnosis", "confirm", "pump", "007", "Wear"});
  Run({"diagnosis", "train", "pump", "--graph", "pump"});
  EXPECT_THAT(Predict("pump", "Noise\nyes\n"), HasSubstr("\n1,,1,wear,"));
  EXPECT_THAT(Run({"diagnosis", "explain", "pump", "--present", "noise"}), HasSubstr("which was wear"));

  std::string cases = "noise,heat,found\n";
  for (int i = 0; i < 30; ++i) cases += i % 3 == 0 ? "no,yes,wear\n" : "yes,,cavitation\n";
  EXPECT_THAT(Run({"diagnosis", "train", "both", File("past.csv", cases + "yes,no,rust\n"), "--graph", "pump",
                   "--cause", "found"}),
              HasSubstr("row 32: graph \"pump\" has no cause \"rust\""));
  EXPECT_THAT(Predict("both", "noise\nyes\n"), HasSubstr("\n1,,1,cavitation,0.9"));
}

TEST_F(Diagnosis, ReadsTheDemoMotorsReadingsAsSignsAndGivesEachRowItsOwnError) {
  Run({"graph", "import", "motor", SourcePath("deploy/demo/mill-motor.csv"),
       SourcePath("deploy/demo/mill-motor-entities.csv")});
  EXPECT_THAT(Run({"diagnosis", "train", "motor", "--graph", "motor"}),
              AllOf(HasSubstr("39 causes"), Not(HasSubstr("cycle"))));
  EXPECT_THAT(
      Predict("motor",
              "Oil pressure (bar);High bearing temperature;low oil pressure;hot terminal\n"
              "0,4;x;;\nNaN;;;\n2,5;;yes;\n2,5;no;;\n0,4;yes;;yes\n",
              {"--top", "3"}),
      AllOf(ContainsRegex("\n1,,[12],oil pump failure,0.9"),
            HasSubstr("mechanical,main drive > mill motor > bearings > lubrication system"),
            ContainsRegex("\n2,.*Oil pressure.* is NaN"),
            ContainsRegex("\n3,.*but it is also given as absent"), ContainsRegex("\n4,,1,.*,healthy,"),
            ContainsRegex("\n5,,[123],loose terminal connection,0.[89]")));
  EXPECT_THAT(Refusal({"diagnosis", "predict", "motor", File("psi.csv", "oil pressure (psi)\n9\n")}),
              HasSubstr("must be in \"bar\""));
  EXPECT_THAT(Refusal({"diagnosis", "predict", "motor", File("odd.csv", "loud hum,smoke\nyes,yes\n")}),
              HasSubstr("no sign \"smoke\""));
  EXPECT_THAT(Run({"diagnosis", "explain", "motor", "--equipment", "gearbox", "--present", "knocking noise"}),
              AllOf(HasSubstr("broken gear tooth"), Not(HasSubstr("coupling wear"))));
  EXPECT_THAT(Run({"diagnosis", "explain", "motor", "--equipment", "gearbox", "--present", "hot terminal"}),
              StartsWith("This fits no known fault"));
}

TEST_F(Diagnosis, AnswersFromABifNetworkAndNamesImpossibleEvidence) {
  const std::string network =
      File("lamp.bif",
           "network lamp {}\nvariable Fuse { type discrete [ 2 ] { ok, blown }; }\n"
           "variable Lamp { type discrete [ 2 ] { on, off }; }\nvariable Meter { type discrete [ 2 ] { high, "
           "NA }; }\n"
           "variable Door { type discrete [ 2 ] { TRUE, FALSE }; }\nprobability ( Door ) { table 1, 0; }\n"
           "probability ( Fuse ) { table 0.8, 0.2; }\nprobability ( Lamp | Fuse ) { (ok) 0.75, 0.25; (blown) "
           "0, 1; }\n"
           "probability ( Meter | Fuse ) { (ok) 1, 0; (blown) 0, 1; }\n");
  Run({"diagnosis", "train", "lamp", "--network", network});
  EXPECT_THAT(
      Predict("lamp", "Lamp,Meter,Door\nOff,,yes\non,NA,1\n", {"--all"}),
      AllOf(
          ContainsRegex(",Fuse=blown,0.(5|49999)"), ContainsRegex(",Meter=high,0.(5|49999)"),
          HasSubstr("impossible in this network: \"\"Lamp=on\"\", \"\"Meter=NA\"\" cannot occur together")));
  EXPECT_THAT(Run({"diagnosis", "explain", "lamp", "--set", "Lamp=off"}),
              HasSubstr("Check next: Meter (1.00 bits)"));
  EXPECT_THAT(Refusal({"diagnosis", "explain", "lamp", "--set", "Lamp=dim"}),
              HasSubstr("not one of its states: \"on\", \"off\""));
  EXPECT_THAT(Refusal({"diagnosis", "train", "lamp", "--network", File("bad.bif", "variable A {")}),
              HasSubstr("bad.bif: line 1"));
}

TEST_F(Diagnosis, FindsSeveralFaultsAtOnceFromPastCases) {
  std::string cases = "id,flow,temp,cooler,leak\n";
  for (int i = 0; i < 120; ++i)
    absl::StrAppend(&cases, "c", i, ",", 10 - 3 * (i % 2) + i * 7 % 11 / 10.0, ",",
                    40 + 20 * (i / 2 % 2) + i * 5 % 13, ",", i / 2 % 2 == 0 ? 100 : 20, ",", i % 2, "\n");
  EXPECT_THAT(Run({"diagnosis", "train", "rig", File("rig.csv", cases), "--cause", "cooler", "leak",
                   "--healthy", "cooler=100", "--healthy", "leak=0"}),
              AllOf(HasSubstr("signs     flow, temp\n"), HasSubstr("id (an identifier")));
  EXPECT_THAT(Predict("rig", "temp,flow\n66,7.5\n45,10.5\n66,\n9000,10.5\n"),
              AllOf(ContainsRegex("\n1,,[12],cooler=20,0.9"), ContainsRegex("\n1,,[12],leak=1,0.9"),
                    ContainsRegex("\n2,,1,healthy,0.9[0-9]*,healthy"), ContainsRegex("\n3,,2,leak=1,0.[3-6]"),
                    ContainsRegex("\n4,,1,.*,no-known-fault")));
  EXPECT_THAT(Run({"diagnosis", "explain", "rig", "--set", "temp=66"}),
              AllOf(HasSubstr("Check next: flow"), ContainsRegex("Similar: c[0-9]+, which was cooler=20")));
}

}  // namespace
}  // namespace tundish::test
