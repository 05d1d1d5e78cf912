#include "common/links/evaluation.h"
#include "common/table_readers/read_table.h"
#include "services/link_prediction/training.h"
#include "tests/services/link_prediction/examples.h"

namespace tundish::link_prediction {
namespace {

using test::Must;

// The overall test scores of a model that was trained with its method's default settings, stored and loaded.
v1::RankingScores TrainAndTest(const std::string& set, std::string_view method) {
  const auto read = [&](const char* part) {
    return Must(table_readers::ReadTableFile(test::DataPath(absl::StrCat("kg/", set, "/", part, ".tsv.gz"))));
  };
  NamedTriples facts;
  for (const auto& row : test::RowsOf(read("train"))) facts.push_back({row[0], row[1], row[2]});
  LinkData data = DataOf(facts);
  data.valid = Must(NumberTriples(read("valid"), data)).triples;
  const auto model = Must(
      LoadLinkModel(Must(SaveLinkModel(*Must(TrainLinkModel(data, {.method = std::string(method)})).model))));
  const links::TestSet test = Must(links::ReadTestSet(model->data, 1, read("test")));
  return Must(links::Evaluate(*Must(model->Apply(blend::Context::Of(test.data))), test)).rows(0);
}

// The baselines' figures were measured with other code, so they also check the evaluation.
TEST(Accuracy, OnASparseGraphOfMaintenanceTexts) {
  NEED_DATA("kg/maintie");
  const v1::RankingScores scores = TrainAndTest("maintie", kBlend);
  EXPECT_EQ(scores.queries(), 2 * 176);
  EXPECT_NEAR(scores.baseline_mrr(), 0.135, 0.0005);
  EXPECT_GE(scores.mrr(), 0.24);
}

TEST(Accuracy, OnADenseGraph) {
  NEED_DATA("kg/umls");
  const v1::RankingScores scores = TrainAndTest("umls", kKgtbrn);
  EXPECT_NEAR(scores.baseline_mrr(), 0.661, 0.0005);
  EXPECT_GE(scores.mrr(), 0.93);
}

}  // namespace
}  // namespace tundish::link_prediction
