// From a plant's files to an answer, through the command line.
#include "tests/support/command_test.h"

namespace tundish::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Knowledge : public CommandTest {};

TEST_F(Knowledge, GoesFromASheetAndAReportThroughReviewToAnAnswer) {
  Start({"--only", "graph"});
  const std::string sheet =
      File("fmea.csv", "mode;cause;action\nseal leak;wear, dirt;flush\n;heat;cool\nseal laek;sand;\n");
  Run({"graph", "import", "g", sheet, "--link", "cause,causes,mode", "--link", "cause,remedy,action",
       "--ditto", "mode", "--split", "cause=,", "--type", "mode=failure mode", "--save-mapping", "fmea"});
  File("fmea.csv", "mode;cause;action\nseal leak;wear;flush\n;heat;cool\nseal laek;sand;\n");
  EXPECT_THAT(Run({"graph", "import", "g", sheet, "--mapping", "fmea"}), HasSubstr("Revision 2"));
  Run({"mappings", "save", "copy", File("copy.json", Run({"mappings", "show", "fmea"}))});
  EXPECT_THAT(Run({"ontology", "set", "g", File("o.json", Run({"ontology", "propose", "g"}))}),
              HasSubstr("keeps to the ontology"));
  EXPECT_THAT(Run({"graph", "check", "g"}), HasSubstr("\"seal laek\" has no remedy"));

  Run({"graph", "duplicates", "g"});
  Run({"text", "read", "g",
       File("report.txt", "The seal leak was due to pipe strain. Rain causes seal leaks.")});
  EXPECT_THAT(Refusal({"text", "read", "g", sheet}), HasSubstr("--column"));
  EXPECT_THAT(Run({"review", "count", "--format", "csv"}), HasSubstr("g,extraction,2"));
  EXPECT_THAT(Run({"ask", "g", "what causes seal leak"}), Not(HasSubstr("pipe strain")));
  Run({"review", "reject", "g", "3"});
  Run({"review", "accept", "g", "--all", "--min-score", "0.5"});
  const std::string answer =
      Run({"ask", "g", "what", "causes", "seal", "leaks?", "--then", "how do I fix the first one?"});
  EXPECT_THAT(answer, testing::ContainsRegex("pipe strain +.accepted by admin at .* report.txt sentence 1"));
  EXPECT_THAT(answer, testing::AllOf(HasSubstr("sand"), HasSubstr("1. cool"), Not(HasSubstr("dirt")),
                                     Not(HasSubstr(". rain"))));

  EXPECT_THAT(Refusal({"graph", "drop", "g"}), HasSubstr("--yes"));
  Run({"graph", "drop", "g", "--yes"});
  EXPECT_THAT(Refusal({"review", "list", "g"}), HasSubstr("no graph"));
}

TEST_F(Knowledge, TrainsATextModelInAJobAndReadsWorkOrdersWithIt) {
  Start({"--only", "graph"});
  std::string lines;
  for (int i = 0; i < 30; ++i) {
    absl::StrAppendFormat(
        &lines,
        R"({"tokens": ["replace", "the", "part%c"], "entities": [{"end": 1, "type": "Act"}, {"start": 2, "end": 3, "type": "Part"}], )"
        R"("relations": [{"tail": 1, "type": "acts on"}]})"
        "\r\n",
        'a' + i % 26);
  }
  const std::string examples = File("examples.jsonl", lines);
  EXPECT_THAT(Refusal({"text", "train", "m", File("few.jsonl", lines.substr(0, lines.find('\n')))}),
              HasSubstr("at least 20"));
  EXPECT_THAT(Run({"text", "train", "m", examples}), HasSubstr("strict relation F1"));
  EXPECT_THAT(Run({"text", "evaluate", "m", examples, "--format", "csv"}), HasSubstr("relations,1,"));
  Run({"text", "read", "g", File("orders.csv", "id,text\n7,REPLACE THE HOSE\n"), "--column", "text",
       "--model", "m"});
  EXPECT_THAT(Run({"text", "show", "g", "1", "--format", "csv"}),
              HasSubstr("1,2,REPLACE THE HOSE,replace,acts on,hose"));
}

TEST_F(Knowledge, QueuesWhatRulesProve) {
  Start({"--only", "graph,reasoning_evaluator"});
  std::string facts = "head,relation,tail\nx,near,y\n";
  for (int i = 0; i < 40; ++i) absl::StrAppendFormat(&facts, "a%d,near,b%d\nb%d,beside,a%d\n", i, i, i, i);
  Run({"graph", "import", "g", File("facts.csv", facts)});
  Run({"rules", "mine", "g", "--rounds", "0"});
  Run({"rules", "predict", "g", File("queries.csv", "head,relation,tail\ny,beside,\n"), "--top", "1",
       "--propose"});
  EXPECT_THAT(Run({"review", "list", "g", "--format", "csv"}),
              testing::ContainsRegex("waiting,rules,0.[0-9]+,y,beside,x,"));
}

}  // namespace
}  // namespace tundish::test
