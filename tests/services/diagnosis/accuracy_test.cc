// One supplied fold of one public table. The benchmarks score them all.
#include "common/table_readers/read_table.h"
#include "services/diagnosis/inference/bif.h"
#include "services/diagnosis/inference/junction_tree.h"
#include "tests/services/diagnosis/examples.h"
#include "tests/services/diagnosis/reference_cases.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

TEST(DiagnosisAccuracy, IsNearTheReferenceOnTransformerGasesWithSignsHidden) {
  const ReferenceCases& gases = AllReferenceCases()[1];
  NEED_DATA(gases.file);
  HiddenTallies tallies;
  Must(ScoreFold(gases, Must(ReadReferenceCases(gases)), 0, tallies));
  // A fold of 379 cases differs from the whole by about two points.
  for (size_t share = 0; share < tallies.size(); ++share) {
    EXPECT_GT(100 * tallies[share].Scores(0).top_1(), gases.top_1_percent[share] - 4.5);
    EXPECT_LT(tallies[share].Scores(0).log_loss(), gases.log_loss[share] + 0.12);
  }
}

TEST(DiagnosisAccuracy, PublishedNetworksCompileAndAgreeWithTheirOwnSamples) {
  for (const std::string name : {"alarm", "hepar2", "win95pts", "pathfinder", "andes"}) {
    const std::string file = "diagnosis/networks/" + name + ".bif.gz";
    NEED_DATA(file);
    const diagnosis::FactorGraph graph =
        Must(diagnosis::ParseBif(Must(table_readers::ReadTextFile(DataPath(file))))).graph;
    const auto tree = CompileJunctionTree(graph, 30'000'000);
    ASSERT_NE(tree, nullptr) << name;
    const auto priors = tree->Infer(std::vector(graph.states.size(), diagnosis::kUnobserved));
    std::mt19937 random(name.size());
    std::vector<double> shares(graph.states.size());
    for (int draw = 0; draw < 4000; ++draw) {
      const std::vector<int> states = DrawStates(graph, random);
      for (size_t v = 0; v < states.size(); ++v) shares[v] += states[v] == 0 ? 1 / 4000.0 : 0;
    }
    for (size_t v = 0; v < shares.size(); ++v)
      EXPECT_NEAR(priors ? priors->Of(v)[0] : -1, shares[v], 0.035) << name << v;
  }
}

}  // namespace
}  // namespace tundish::test
