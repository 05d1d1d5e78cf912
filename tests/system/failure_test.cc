// The vibration and failure commands, on simulated motors.
#include "tests/support/command_test.h"

namespace tundish::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Motors : public CommandTest {
 protected:
  void SetUp() override { Start({"--only", "diagnosis"}); }
  std::string Simulated(const std::string& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "tundish-simulator");
    return File(name, Must(RunProgram(arguments)).output);
  }
};

TEST_F(Motors, HaveTheirVibrationTurnedIntoSigns) {
  const std::string file = Simulated("inner.csv", {"vibration", "inner"});
  EXPECT_THAT(Run({"diagnosis", "vibration", file, "--rate", "20000", "--rpm", "1480", "--bearing",
                   "12,18,105", "--format", "csv"}),
              AllOf(HasSubstr("bearing fault,inner-race"), HasSubstr("inner race defect frequency,present"),
                    HasSubstr("strong 1x vibration,absent")));
  EXPECT_THAT(Run({"diagnosis", "vibration", file, "--rpm", "1480"}),
              AllOf(StartsWith("The bearing was not judged"), Not(HasSubstr("defect frequency"))));
  EXPECT_THAT(
      Run({"diagnosis", "vibration", file, "--rpm", "1480", "--spectrum", "velocity", "--format", "csv"}),
      ContainsRegex("\n24.5,0.[78][0-9]*,mm/s RMS"));
  EXPECT_THAT(Refusal({"diagnosis", "vibration", file, "--rate", "12000", "--rpm", "1480"}),
              HasSubstr("given as 12000 Hz, but inner.csv has 20000 Hz"));
  EXPECT_THAT(Refusal({"diagnosis", "vibration", File("a.WAV", "1\n2\n"), "--rpm", "1480"}),
              HasSubstr("a.WAV is not a WAV file"));
}

TEST_F(Motors, PassTheSignsThatAModelKnowsOnToIt) {
  std::string cases = "strong 1x vibration,strong 2x vibration,fault\n";
  for (int i = 0; i < 10; ++i) cases += "yes,no,unbalance\nno,yes,misalignment\nno,no,normal\n";
  Run({"diagnosis", "train", "fan", File("cases.csv", cases), "--cause", "fault"});
  const Ran ran =
      Must(stack_->Try({"diagnosis", "vibration", Simulated("a.csv", {"vibration", "misalignment"}), "--rpm",
                        "1480", "--model", "fan"}));
  EXPECT_THAT(ran.output, AllOf(HasSubstr("PRESENT  strong 2x vibration"), HasSubstr("1. misalignment")));
  EXPECT_THAT(ran.errors, HasSubstr("no such sign: \"high vibration velocity\""));
}

TEST_F(Motors, AreLearntFromWatchedThroughARestartAndRepaired) {
  const std::string histories = Simulated("histories.csv", {"motors", "--count", "12"});
  EXPECT_THAT(Refusal({"failure", "train", "m", histories, "--unit", "engine", "--time", "day"}),
              HasSubstr("no column \"engine\"; there are: \"motor\""));
  EXPECT_THAT(
      Run({"failure", "train", "m", histories, "--unit", "motor", "--time", "day", "--failed", "failed"}),
      AllOf(HasSubstr("(live)"), HasSubstr("still running"), HasSubstr("failed (marks failures)"),
            HasSubstr("Brier within")));

  const std::string today =
      Simulated("today.csv", {"motors", "--count", "2", "--running", "1", "--seed", "5"});
  const std::vector<std::string> lines = absl::StrSplit(
      Run({"failure", "predict", "m", today, "--within", "10", "30", "--latest", "--format", "csv"}), '\n');
  ASSERT_EQ(lines.size(), 6);
  EXPECT_THAT(lines[0], StartsWith("row,unit,time,within,probability"));
  const std::vector<std::string> cells = absl::StrSplit(lines[2], ',');
  EXPECT_THAT(Refusal({"failure", "predict", "m", today, "--within", "7d"}), HasSubstr("without a unit"));

  Run({"failure", "report", "m", today});
  ASSERT_OK(stack_->Restart());
  const std::string standing = absl::StrCat(cells[2], ",", cells[5], ",", cells[4], ",");
  EXPECT_THAT(Run({"failure", "machines", "m", "--within", "30", "--format", "csv"}),
              HasSubstr("SIM-M001,running," + standing));
  EXPECT_THAT(Run({"failure", "trend", "m", "SIM-M001", "--within", "30", "--format", "csv"}),
              HasSubstr(standing));
  EXPECT_THAT(Run({"failure", "repair", "m", "SIM-M001"}), HasSubstr("repaired"));
  Run({"failure", "forget", "m", "SIM-M002"});
  EXPECT_THAT(Refusal({"failure", "trend", "m", "SIM-M002"}), HasSubstr("no machine \"SIM-M002\""));
}

}  // namespace
}  // namespace tundish::test
