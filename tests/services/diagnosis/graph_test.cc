#include "services/diagnosis/graph/causal_order.h"
#include "services/diagnosis/graph/graph_reader.h"
#include "services/diagnosis/graph/missing_signs.h"
#include "services/diagnosis/graph/refinement.h"
#include "tests/services/diagnosis/examples.h"
#include "tests/support/fixtures.h"

namespace tundish::diagnosis {
namespace {

using test::Must;
using testing::ElementsAre;
using testing::HasSubstr;

// Each cause's posterior, by summing over all sets of causes.
std::vector<double> Enumerated(const FaultGraph& graph, const std::vector<float>& signs) {
  std::vector<double> sums(graph.causes());
  double total = 0;
  for (int set = 0; set < 1 << graph.causes(); ++set) {
    double weight = 1;
    for (int node = 0; node < graph.nodes(); ++node) {
      double absent = 1 - graph.Leak(node);
      for (const auto& [parent, strength] : graph.Parents(node)) absent *= 1 - (set >> parent & 1) * strength;
      const float value = node < graph.causes() ? set >> node & 1 : signs[node];
      if (!std::isnan(signs[node]) && signs[node] != value) weight = 0;
      if (!std::isnan(value)) weight *= value == 1 ? 1 - absent : absent;
    }
    total += weight;
    for (int cause = 0; cause < graph.causes(); ++cause) sums[cause] += (set >> cause & 1) * weight;
  }
  for (double& sum : sums) sum /= total;
  return sums;
}

TEST(NoisyOr, AgreesWithEnumerationWhateverIsObserved) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const FaultGraph graph = Must(FaultGraph::Load(test::RandomFaultGraph(9, 7, 3, random)));
    Observation seen{.all_causes = trial % 2 == 0};
    for (int node = 0; node < graph.nodes(); ++node)
      seen.signs.push_back(random() % (node < graph.causes() ? 12 : 2) == 0 ? random() % 2 : NAN);
    const std::vector<double> right = Enumerated(graph, seen.signs);
    const Belief belief = Must(NoisyOrReasoner(graph).Infer(seen));
    EXPECT_TRUE(belief.exact);
    ASSERT_GE(belief.chances.size(), seen.all_causes ? 9 : 0);
    for (const Chance& chance : belief.chances)
      EXPECT_NEAR(chance.probability, right[chance.cause], 1e-10) << trial;
  }
}

TEST(NoisyOr, FindsTheFaultAmongThousandsWhenItMustApproximate) {
  std::mt19937 random(2);
  const FaultGraph graph = Must(FaultGraph::Load(test::RandomFaultGraph(2000, 300, 6, random)));
  Observation seen{std::vector<float>(graph.nodes(), NAN)};
  for (const int cause : {100, 900, 1300, 1700, 1900}) {
    for (const FaultGraph::Link& child : graph.Children(cause)) seen.signs[child.other] = 1;
  }
  const Belief belief = Must(NoisyOrReasoner(graph).Infer(seen));
  EXPECT_FALSE(belief.exact);
  for (const int cause : {100, 900, 1300, 1700, 1900}) EXPECT_GT(belief.ByCause(2000)[cause], 0.9) << cause;
}

GraphKnowledge Pump() {
  return Must(ReadGraph(*test::SnapshotOf({{"wear", "has sign", "noise"},
                                           {"heat", "indicates", "wear"},
                                           {"cavitation", "has symptom", "noise"},
                                           {"low head", "caused by", "cavitation"},
                                           {"dirt", "causes", "wear"},
                                           {"wear", "remedy", "new bearing"},
                                           {"wear", "occurs in", "bearing"},
                                           {"pump", "has part", "bearing"},
                                           {"wear", "fault class", "fatigue"},
                                           {"heat", "measured at", "T1"},
                                           {"heat", "above", "82,5 °C"}})));
}

int PlaceOf(const GraphKnowledge& known, std::string_view name) {
  return std::ranges::find(known.catalogue.signs(), name, &v1::Sign::name) - known.catalogue.signs().begin();
}

Observation Seen(const GraphKnowledge& known, const std::map<std::string, float>& values) {
  Observation seen{std::vector<float>(known.catalogue.signs_size(), NAN)};
  for (const auto& [name, value] : values) seen.signs[PlaceOf(known, name)] = value;
  return seen;
}

TEST(GraphReader, FindsTheFiveLevelsByTheirRelations) {
  const GraphKnowledge known = Pump();
  ASSERT_EQ(known.catalogue.causes_size(), 3);
  const v1::Cause& wear = known.catalogue.causes(PlaceOf(known, "wear"));
  EXPECT_THAT(wear.part_path(), ElementsAre("pump", "bearing"));
  EXPECT_THAT(wear.repairs(), ElementsAre("new bearing"));
  EXPECT_THAT(wear.caused_by(), ElementsAre("dirt"));
  EXPECT_EQ(wear.fault_class(), "fatigue");
  EXPECT_EQ(known.catalogue.signs(PlaceOf(known, "heat")).above(), 82.5);
  EXPECT_EQ(known.catalogue.points(0).name(), "T1");
  EXPECT_THAT(known.notes, ElementsAre(HasSubstr("5 of 5 links have no weight")));
}

TEST(GraphReader, RefusesAGraphWithoutSignsAndALimitThatIsAmbiguous) {
  EXPECT_THAT(ReadGraph(*test::SnapshotOf({{"a", "likes", "b"}})),
              test::FailsWith(absl::StatusCode::kFailedPrecondition, "no cause has a sign"));
  for (const char* limit : {"1,500", "1 500", "hot"}) {
    EXPECT_THAT(ReadGraph(*test::SnapshotOf({{"a", "has sign", "b"}, {"b", "above", limit}})),
                test::FailsWith(absl::StatusCode::kInvalidArgument, limit));
  }
}

TEST(NoisyOr, TellsHealthyFromUnknownAndSuggestsTheSignThatPartsTheCandidates) {
  const GraphKnowledge known = Pump();
  const NoisyOrReasoner reasoner(Must(FaultGraph::Load(known.network)));
  EXPECT_TRUE(Must(reasoner.Infer(Seen(known, {{"noise", 0}}))).healthy);
  EXPECT_TRUE(Must(reasoner.Infer(Seen(known, {{"noise", 1}}))).fits);
  EXPECT_FALSE(Must(reasoner.Infer(Seen(known, {{"heat", 1}, {"wear", 0}}))).fits);

  const Observation seen = Seen(known, {{"noise", 1}, {"heat", 0}});
  const std::vector<Check> checks = reasoner.Checks(seen, Must(reasoner.Infer(seen)));
  ASSERT_EQ(checks.size(), 1);
  EXPECT_EQ(checks[0].sign, PlaceOf(known, "low head"));
  EXPECT_GT(checks[0].bits, 0.2);
  const Match match = MatchOf(reasoner.graph(), PlaceOf(known, "dirt"), seen);
  EXPECT_THAT(match.path,
              ElementsAre(PlaceOf(known, "dirt"), PlaceOf(known, "wear"), PlaceOf(known, "noise")));
  EXPECT_NEAR(match.path_score, 0.5 * 0.8, 1e-9);
  EXPECT_NEAR(match.cosine, std::sqrt(0.5), 1e-9);
}

TEST(MissingSigns, CountsEveryCombinationAndRulesFallSilent) {
  const auto levels = Must(TestMissingSigns(NoisyOrReasoner(Must(FaultGraph::Load(Pump().network))), 0));
  ASSERT_EQ(levels.size(), 2);
  EXPECT_EQ(levels[0].rule_top_1(), 1);
  EXPECT_EQ(levels[1].cases(), 4);
  // Noise alone points to wear, which dirt makes the likelier.
  EXPECT_EQ(levels[1].top_1(), 0.75);
  EXPECT_EQ(levels[1].rule_top_1(), 0);
}

TEST(CausalOrder, CutsOnlyLinksOfCyclesAndPutsCausesFirst) {
  const CausalOrder ring = OrderByCause({true, true, true}, {{0, 1, 0.5}, {1, 2, 0.1}, {2, 0, 0.9}});
  EXPECT_THAT(ring.nodes, ElementsAre(2, 0, 1));
  std::mt19937 random(ring.cut.size());
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<bool> is_cause(12);
    std::vector<CausalLink> links(trial % 30);
    for (CausalLink& link : links) {
      link = {static_cast<int>(random() % 12), 0, random() % 10 / 10.0};
      link.to = (link.from + 1 + random() % 11) % 12;
      is_cause[link.from] = true;
    }
    const CausalOrder order = OrderByCause(is_cause, links);
    ASSERT_EQ(order.nodes.size(), 12);
    EXPECT_EQ(order.links.size() + order.cut.size(), links.size());
    EXPECT_TRUE(std::ranges::is_partitioned(order.nodes, [&](int node) -> bool { return is_cause[node]; }));
    for (const CausalLink& link : order.links) EXPECT_LT(link.from, link.to);
  }
}

TEST(Refinement, RecoversThePlantedStrengthsFromHalfHiddenCases) {
  std::mt19937 random(3);
  const stored::FaultGraph planted = test::RandomFaultGraph(8, 12, 4, random);
  const FaultGraph truth = Must(FaultGraph::Load(planted));
  stored::FaultGraph given = planted;
  for (stored::Node& node : *given.mutable_nodes()) std::ranges::fill(*node.mutable_strengths(), 0.5);
  std::vector<GraphCase> cases;
  for (int i = 0; i < 2400; ++i) {
    GraphCase& drawn = cases.emplace_back(GraphCase{test::DrawFault(truth, i % 8, random), {i % 8}, i});
    for (int node = 0; node < truth.nodes(); ++node)
      drawn.signs[node] = node < 8 || random() % 2 == 0 ? NAN : drawn.signs[node];
  }
  const stored::FaultGraph refined = Must(Refine(given, cases));
  double before = 0, after = 0;
  for (int node = 8; node < truth.nodes(); ++node) {
    for (size_t i = 0; i < truth.Parents(node).size(); ++i) {
      before += std::abs(0.5 - planted.nodes(node).strengths(i));
      after += std::abs(refined.nodes(node).strengths(i) - planted.nodes(node).strengths(i));
    }
  }
  EXPECT_LT(after, before / 2);
  const auto scores = Must(CrossValidate(given, cases, 0));
  EXPECT_GT(scores.at(0).top_1(), 3 * scores.at(0).baseline_top_1());
  EXPECT_GT(scores.at(0).top_1(), scores.at(3).top_1());
}

}  // namespace
}  // namespace tundish::diagnosis
