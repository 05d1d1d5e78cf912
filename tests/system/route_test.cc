// The route commands, on a simulated plant and on a machine shop's log.
#include "tests/support/fixtures.h"
#include "tests/support/stack.h"

namespace tundish::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Routes : public testing::Test {
 protected:
  // The words of `command` come first, then `more`, which may have spaces.
  Ran Tundish(std::string_view command, const std::vector<std::string>& more = {}, int status = 0) {
    std::vector<std::string> arguments = absl::StrSplit(command, ' ');
    arguments.insert(arguments.end(), more.begin(), more.end());
    const Ran ran = Must(stack_->Try(arguments));
    EXPECT_EQ(ran.status, status) << ran.errors;
    return ran;
  }

  std::string Written(std::string_view content) {
    const std::filesystem::path path = stack_->folder() / absl::StrCat(++files_, ".csv");
    Must(WritePrivateFile(path, content));
    return path;
  }

  std::unique_ptr<Stack> stack_ = Must(Stack::Start({"--only", "route"}));
  int files_ = 0;
};

TEST_F(Routes, GoFromALogToAWholeRoute) {
  const std::string log =
      Written(Must(RunProgram({"tundish-simulator", "finishing", "--log", "--coils", "2000"})).output);
  const std::string train = "route train f --unit coil_id --step aggregate --time time";
  EXPECT_THAT(Tundish(train, {log}, 1).errors, HasSubstr("say which way the outcome is good"));
  const std::string arcs = Written("From;To\nHot mill;Push pickling\n");
  EXPECT_THAT(Tundish(train + " --price price --cost cost", {log, "--plant", arcs}, 1).errors,
              HasSubstr("1.csv row 4: the plant has no aggregate \"Cold mill\""));
  EXPECT_THAT(
      Tundish(train + " --price price --cost cost", {log}).output,
      AllOf(ContainsRegex("after Hot mill: .*pickling.*; gain \\+0"), HasSubstr("effective sample size")));
  EXPECT_THAT(Tundish("route plant f --format csv").output,
              AllOf(ContainsRegex("Inspection,Recoiling,[0-9]+,rework"),
                    ContainsRegex("Scrap yard,\\(end\\),[0-9]+,scrap")));
  EXPECT_THAT(Tundish("route tree f").output, ContainsRegex("yes: .*annealing.* units\\)"));

  const std::string coils = Written(
      "Coil ID;thickness_mm;width_mm;carbon_pct;manganese_pct;coiling_c;crown_um;scale_g_m2\n"
      "007;3,1;1300;0,09;0,9;620;45;60\n008;3,1;wide;0,09;0,9;620;45;60\n");
  const Ran answers = Tundish("route recommend f --format csv --id coil_id",
                              {coils, "--at", "Hot mill", "--closed", "Push pickling"});
  EXPECT_THAT(answers.output,
              AllOf(testing::StartsWith("row,id,route,"),
                    ContainsRegex("\n1,007,Turbulent pickling>Cold mill>[^,]*>Inspection>Dispatch,"),
                    ContainsRegex("\n2,008,,.*row 3, column .*is not a number")));
  EXPECT_THAT(Tundish("route explain f", {coils, "--at", "Hot mill"}).output,
              AllOf(HasSubstr("Expected gain in efficiency"), HasSubstr("taken as typical: roughness_um")));
  Tundish("datasets outcomes f", {Written("id,route,price,cost\n007,Turbulent pickling,12,10\n")});
  EXPECT_THAT(Tundish("route live f --format csv").output, HasSubstr("\n1,1,1,"));
  EXPECT_THAT(Tundish("route train f").output, HasSubstr("versions/2 (live)"));
}

TEST_F(Routes, OfAMachineShopStayAsTheyAreForWantOfEvidence) {
  NEED_DATA("route/production_events.csv.gz");
  const std::string orders = DataPath("route/production_orders.csv.gz");
  EXPECT_THAT(Tundish("route train o --route first_machine --good any_reject=0", {orders}).output,
              AllOf(HasSubstr("inputs    part, order_qty\n"), HasSubstr("qty_rejected (another outcome"),

                    ContainsRegex("not enough evidence.*interval -0.[0-9]+ to \\+0.")));
  EXPECT_THAT(Tundish("route recommend o --format csv", {orders}).output,
              ContainsRegex("\n1,,Machine [^,]*,[^,]*,not enough evidence,"));

  EXPECT_THAT(Tundish("route train e --unit order --step machine --time start --good qty_rejected=0",
                      {DataPath("route/production_events.csv.gz")})
                  .output,
              HasSubstr("units whose route is not wholly recorded"));
  EXPECT_THAT(
      Tundish("route recommend e --format csv", {Written("part,order_qty\nCable Head,10\n")}).output,
      ContainsRegex("\n1,,Machine [0-9] - Turning & Milling>Quality Check 1>[^,]*>Quality Check 1>Packing,"));
}

}  // namespace
}  // namespace tundish::test
