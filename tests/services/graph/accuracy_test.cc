// The service on the demo's files and on real data.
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
