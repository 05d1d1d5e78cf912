// The service on the demo's files and on real data.
#include "services/graph/text/model/text_model.h"
#include "tests/services/graph/demo_questions.h"
#include "tests/services/graph/replica.h"
#include "tests/services/graph/seeded_duplicates.h"

namespace tundish::test {
namespace {

using testing::IsEmpty;

class Accuracy : public ServiceTest {};

TEST_F(Accuracy, AnswersTheDemoQuestionsAndNoneOfThemConfidentlyWrong) {
  ASSERT_OK(ImportDemoGraphs(service_.client));
  const QuestionScore score = Must(ScoreQuestions(service_.client, "questions.csv"));
  EXPECT_EQ(score.asked, 100);
  EXPECT_GE(score.right, 90) << absl::StrJoin(score.missed, "\n");
  EXPECT_THAT(score.confidently_wrong, IsEmpty());
  EXPECT_GE(Must(ScoreQuestions(service_.client, "more-questions.csv")).right, 57);
}

TEST_F(Accuracy, CountsAnExcavatorsPartsAsItsWorkOrdersDo) {
  NEED_DATA("kg/excavator-work-orders");
  const std::filesystem::path file = DataPath("kg/excavator-work-orders/orders.csv.gz");
  ASSERT_OK(ImportFile(service_.client, "g", file, "excavator-orders"));
  const Table orders = Must(table_readers::ReadTableFile(file));
  const Header header = ReadHeader(orders);
  for (const auto& [asset, year] :
       {std::pair("A", ""), {"B", ""}, {"C", ""}, {"D", ""}, {"E", ""}, {"D", "2009"}}) {
    std::map<std::string, int> expected, answered;
    for (int row = 1; row < orders.rows(); ++row) {
      if (orders.Cell(row, *header.Find({"Asset"})) != asset || !orders.Cell(row, 0).starts_with(year))
        continue;
      const std::set<std::string> parts =
          absl::StrSplit(orders.Cell(row, *header.Find({"Part"})), '_', absl::SkipEmpty());
      for (const std::string& part : parts) ++expected[part];
    }
    const auto answer = Must(RPC(service_, Ask,
                                 absl::StrCat("limit: 1000 question: 'Which parts fail most on ", asset,
                                              *year == 0 ? "" : " in ", year, "?'")));
    for (const v1::AnswerItem& item : answer.items()) answered[item.entity().name()] = item.count();
    EXPECT_GT(expected.size(), 10);
    EXPECT_EQ(answered, expected) << asset;
  }
}

TEST_F(Accuracy, GivesEveryUpstreamCauseOfALathesAlarms) {
  NEED_DATA("kg/lathe-causal");
  const Table nodes = Must(table_readers::ReadTableFile(DataPath("kg/lathe-causal/nodes.csv.gz")));
  const Table edges = Must(table_readers::ReadTableFile(DataPath("kg/lathe-causal/edges.csv.gz")));
  ASSERT_OK(service_.Import(nodes));
  ASSERT_OK(service_.Import(
      edges, "links { head_column: 'source_id' relation: 'causes' tail_column: 'target_id' }"));
  size_t causes = 0;
  for (int node = 1; node < nodes.rows(); ++node) {
    if (nodes.Cell(node, 3) != "Alarm") continue;
    std::set<std::string_view> expected = {nodes.Cell(node, 0)}, answered = expected;
    for (int pass = 0; pass < 8; ++pass) {
      for (int edge = 1; edge < edges.rows(); ++edge) {
        if (expected.contains(edges.Cell(edge, 1))) expected.insert(edges.Cell(edge, 0));
      }
    }
    const auto answer = Must(RPC(
        service_, Ask,
        absl::StrCat("limit: 1000 question: 'What are the upstream causes of ", nodes.Cell(node, 2), "?'")));
    for (const v1::AnswerItem& item : answer.items()) answered.insert(item.entity().name());
    EXPECT_EQ(answered, expected) << nodes.Cell(node, 2);
    causes += expected.size() - 1;
  }
  EXPECT_GT(causes, 30);
}

// The test texts are left to the benchmark.
TEST_F(Accuracy, FindsEntitiesAndRelationsInHeldOutWorkOrders) {
  NEED_DATA("kg/maintie");
  graph::Labels labels;
  const auto read = [&](const std::string& split) {
    return Must(graph::ParseExamples(
        Must(table_readers::ReadTextFile(DataPath("kg/maintie/texts." + split + ".jsonl.gz"))), labels));
  };
  const std::vector<graph::Example> train = read("train"), valid = read("valid");
  const graph::TextModel model = Must(graph::TextModel::Train(train, labels, 0, [](double) {}));
  graph::Matches matches;
  for (const graph::Example& example : valid) matches.Add(example.annotation, model.Annotate(example.tokens));
  EXPECT_GE(matches.entities().f1(), 0.89);
  EXPECT_GE(matches.relations().f1(), 0.7);
}

TEST_F(Accuracy, FindsSeededTyposAndAbbreviationsAmongRealNames) {
  NEED_DATA("kg/maintie");
  const Table entities = Must(table_readers::ReadTableFile(DataPath("kg/maintie/entities.tsv.gz")));
  std::vector<std::string> names(entities.rows());
  for (int row = 0; row < entities.rows(); ++row) names[row] = entities.Cell(row, 0);
  FusionScore score;
  for (uint32_t seed = 1; seed <= 5; ++seed)
    ASSERT_OK(AddFusionScore(service_.client, absl::StrCat("g", seed), names, seed, score));
  EXPECT_GE(score.recall(), 0.9);
  EXPECT_GE(score.precision(), 0.95);
}

}  // namespace
}  // namespace tundish::test
