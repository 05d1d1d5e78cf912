#include <random>

#include "common/learning/splits.h"
#include "services/diagnosis/inference/belief_propagation.h"
#include "services/diagnosis/inference/bif.h"
#include "services/diagnosis/inference/junction_tree.h"
#include "tests/support/fixtures.h"

namespace tundish::diagnosis {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;

// A fifth of its cells are 0. With `arity` 2, it is a tree.
FactorGraph RandomGraph(int variables, int arity, std::mt19937& random) {
  FactorGraph graph;
  for (int v = 0; v < variables; ++v) {
    graph.states.push_back(1 + random() % 3);
    Factor& factor = graph.factors.emplace_back();
    for (const int other : learning::SampleRows(v, random() % arity, random()))
      factor.variables.push_back(other);
    factor.variables.push_back(v);
    std::ranges::shuffle(factor.variables, random);
    int cells = 1;
    for (const int member : factor.variables) cells *= graph.states[member];
    while (cells-- > 0) factor.values.push_back(random() % 5 == 0 ? 0 : 1 + random() % 100);
  }
  return graph;
}

// By summing over every combination of states.
std::optional<Marginals> Enumerated(const FactorGraph& graph, const std::vector<int>& evidence) {
  Marginals sums(graph.states);
  std::vector<int> at(graph.states.size());
  for (size_t carried = 0; carried < at.size();) {
    double weight = 1;
    for (const Factor& factor : graph.factors) {
      size_t cell = 0;
      for (const int v : factor.variables) cell = cell * graph.states[v] + at[v];
      weight *= factor.values[cell];
    }
    for (size_t v = 0; v < at.size(); ++v)
      weight *= evidence[v] == kUnobserved || evidence[v] == at[v] ? 1 : 0;
    for (size_t v = 0; v < at.size(); ++v) sums.Of(v)[at[v]] += weight;
    for (carried = 0; carried < at.size() && ++at[carried] == graph.states[carried];) at[carried++] = 0;
  }
  for (size_t v = 0; v < at.size(); ++v) {
    if (!Normalise(sums.Of(v))) return std::nullopt;
  }
  return sums;
}

void ExpectLikeEnumeration(int arity, double tolerance,
                           std::unique_ptr<const Inference> (*make)(FactorGraph)) {
  std::mt19937 random(arity);
  int possible = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const FactorGraph graph = RandomGraph(1 + trial % 9, arity, random);
    std::vector<int> evidence = graph.states;
    for (int& state : evidence) state = random() % 4 == 0 ? random() % state : kUnobserved;
    const std::optional<Marginals> ours = make(graph)->Infer(evidence), right = Enumerated(graph, evidence);
    if (right || tolerance < 1e-9) ASSERT_EQ(ours.has_value(), right.has_value()) << trial;
    possible += right ? 1 : 0;
    for (size_t v = 0; right && ours && v < evidence.size(); ++v)
      EXPECT_THAT(ours->Of(v), testing::Pointwise(testing::DoubleNear(tolerance), right->Of(v))) << trial;
  }
  EXPECT_GT(possible, 100);
  EXPECT_LT(possible, 280);
}

TEST(JunctionTree, AgreesWithEnumerationAndKnowsWhatIsImpossible) {
  ExpectLikeEnumeration(5, 1e-12,
                        [](FactorGraph graph) { return BestInference(std::move(graph), 1'000'000); });
}

TEST(BeliefPropagation, IsExactWithoutLoops) { ExpectLikeEnumeration(2, 1e-4, PropagateBeliefs); }

TEST(JunctionTree, DoesNotUnderflowUnderThousandsOfConflictingSigns) {
  FactorGraph graph{{2}, {{{0}, {0.25, 0.75}}}};
  std::vector<int> evidence = {kUnobserved};
  for (int sign = 1; sign <= 3000; ++sign) {
    graph.states.push_back(2);
    graph.factors.push_back({{0, sign}, {0.99, 0.01, 0.01, 0.99}});
    evidence.push_back(sign % 2);
  }
  const std::optional<Marginals> marginals = CompileJunctionTree(graph, 1'000'000)->Infer(evidence);
  EXPECT_NEAR(marginals ? marginals->Of(0)[1] : 0, 0.75, 1e-9);
}

TEST(BestInference, ApproximatesAndSaysSoPastItsSize) {
  FactorGraph all_linked{std::vector(40, 2), {}};
  for (int a = 0; a < 40; ++a) {
    for (int b = 0; b < a; ++b) all_linked.factors.push_back({{a, b}, {1, 1, 1, 1}});
  }
  all_linked.factors.push_back({{0}, {1, 3}});
  const auto inference = BestInference(all_linked, 1'000'000);
  EXPECT_FALSE(inference->exact());
  const std::optional<Marginals> marginals = inference->Infer(std::vector(40, kUnobserved));
  EXPECT_NEAR(marginals ? marginals->Of(0)[1] : 0, 0.75, 1e-9);
}

const std::string kVariables =
    "variable Wear { type discrete [ 2 ] { low, high }; }\n"
    "variable Noise { type discrete [ 3 ] { <5, 5-12, >=12 }; }\n";
const std::string kWear = "probability ( Wear ) { table 0.9, 0.1; }\n";

TEST(Bif, ReadsEachWayOfWritingATable) {
  for (const char* noise :
       {"probability ( Noise | Wear ) { (high) 0.1, 0.2, 0.7; (low) 0.6, 0.3, 0.1; }",
        "probability(\"Noise\" \"Wear\"){table .6 .1 .3 .2 .1 .7 ;} // by rows",
        "/* a; } */ probability ( Noise | Wear ) {\r\n default 6e-1 0.3 0.1;\r\n property \"x = (1, 2)\";"
        " (high) 0.1 0.2 0.7;}"}) {
    const BayesianNetwork network =
        Must(ParseBif(absl::StrCat("network \"a b\" { property x; }", kVariables, kWear, noise)));
    EXPECT_THAT(network.variables[1].states, testing::ElementsAre("<5", "5-12", ">=12"));
    EXPECT_THAT(network.graph.factors[1].variables, testing::ElementsAre(0, 1));
    EXPECT_THAT(network.graph.factors[1].values,
                testing::Pointwise(testing::DoubleNear(1e-12), {0.6, 0.3, 0.1, 0.1, 0.2, 0.7}));
  }
}

TEST(Bif, NamesTheLineAndTheFault) {
  const std::pair<std::string, const char*> cases[] = {
      {kWear, "\"Noise\" has no probabilities"},
      {"probability ( Wear ) { table 0.9, 0.3; }",
       "line 3: the probabilities of a variable's states sum to 1.2"},
      {"probability ( Wear ) { table nan, 0.3; }", "\"nan\" is not a probability"},
      {"probability ( Wear ) { table 1; }", "expected 2 probabilities"},
      {kWear + "probability ( Noise | Heat ) {}", "line 4: no variable \"Heat\""},
      {"probability ( Noise | Wear ) { (mid) 1, 0, 0; }", "\"Wear\" has no state \"mid\""},
      {"probability ( Noise | Wear ) { (low) 1, 0, 0; }", "lacks probabilities for some states"},
      {"probability ( Noise | Wear ) { default 1 0 0; } probability ( Wear | Noise ) { default 1 0; }",
       "cycle"},
      {"a,b\n1,2", "as BIF has"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(ParseBif(kVariables + text), FailsWith(StatusCode::kInvalidArgument, message));
}

TEST(Bif, RefusesEveryFileThatIsCutShort) {
  const std::string whole = kVariables + kWear + "probability ( Noise | Wear ) { default 0.6, 0.3, 0.1; }";
  EXPECT_OK(ParseBif(whole));
  for (size_t length = 0; length < whole.size(); ++length)
    EXPECT_FALSE(ParseBif(whole.substr(0, length)).ok()) << length;
}

}  // namespace
}  // namespace tundish::diagnosis
