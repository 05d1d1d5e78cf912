#include "services/link_prediction/blend/cross_fitting.h"
#include "services/link_prediction/blend/walks.h"
#include "services/link_prediction/calibration.h"
#include "tests/services/link_prediction/examples.h"

namespace tundish::link_prediction::blend {
namespace {

using test::Must;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::FloatEq;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

TEST(LabelIndex, FindsLikeLabelsInAnyScriptButNeverOneThatIsOnlyAskedAbout) {
  const std::vector<std::string> labels = {"hydraulic hose", "Hydraulic Hoses", "tyre",
                                           "燃料が漏れる",   "燃料が漏れ",      "hydraulic hose clamp"};
  const LabelIndex index(labels, 5);
  EXPECT_THAT(index.Nearest(0), ElementsAre(FieldsAre(1, testing::Gt(0.6))));
  EXPECT_THAT(index.Nearest(3), ElementsAre(FieldsAre(4, testing::Gt(0.5))));
  EXPECT_THAT(index.Nearest(2), IsEmpty());
  EXPECT_EQ(index.Nearest(5)[0].entity, 0);
  const std::vector<int32_t> some = {0, 2, 4};
  EXPECT_THAT(index.Compare(some, 5),
              ElementsAre(FieldsAre(testing::Gt(0.5), testing::FloatNear(1, 1e-5), testing::Lt(0.7)),
                          FieldsAre(0, 0, 0), FieldsAre(0, 0, 0)));
  // The postings give the same by another way.
  EXPECT_THAT(index.MeanLikeness(some, std::vector<Weighted>{{1, 3}, {3, 1}}),
              ElementsAre(testing::FloatNear(0.75 * index.LikenessTo(1)[0], 1e-6), 0,
                          testing::FloatNear(0.25 * index.LikenessTo(3)[4], 1e-6)));
  EXPECT_THAT(index.Sharing(LabelIndex::kFirstWord, 5), ElementsAre(0, 1));
}

TEST(Walks, SplitTheirWeightByTheRootOfTheWaysAndNeverReturn) {
  const std::vector<Triple> facts = {{0, 0, 1}, {0, 0, 2}, {3, 0, 1}, {3, 0, 4}, {2, 1, 5}};
  const auto ends = Walk(rules::FactIndex(facts, 6, 2), nullptr, {0, 0, false});
  const float half = std::sqrt(0.5F);
  EXPECT_THAT(ends[WalkNumber("f")],
              UnorderedElementsAre(FieldsAre(1, FloatEq(half)), FieldsAre(2, FloatEq(half))));
  EXPECT_THAT(ends[WalkNumber("fb")], ElementsAre(FieldsAre(3, FloatEq(0.5))));
  EXPECT_THAT(ends[WalkNumber("fbf")], testing::Contains(FieldsAre(4, FloatEq(0.5F * half))));
  EXPECT_THAT(ends[WalkNumber("fa")],
              UnorderedElementsAre(FieldsAre(3, FloatEq(0.5)), FieldsAre(5, FloatEq(0.5))));
  EXPECT_THAT(ends[WalkNumber("Lf")], IsEmpty());
  for (const std::string_view walk : kWalks)
    EXPECT_TRUE(walk.size() == 1 ||
                std::ranges::find(kWalks, walk.substr(0, walk.size() - 1)) < std::ranges::find(kWalks, walk))
        << walk;
}

TEST(Calibration, RecoversHowOftenOverconfidentGuessesAreRight) {
  std::mt19937 random(1);
  std::vector<Guess> guesses;
  for (int i = 0; i < 20'000; ++i) {
    const double odds = std::normal_distribution(0.0, 3.0)(random);
    guesses.push_back({static_cast<float>(1 / (1 + std::exp(-odds))),
                       std::bernoulli_distribution(1 / (1 + std::exp(1 - odds / 2)))(random)});
  }
  const Calibration fitted = Calibration::Fit(guesses);
  EXPECT_NEAR(fitted.slope, 0.5, 0.03);
  EXPECT_NEAR(fitted.intercept, -1, 0.06);
  EXPECT_LT(fitted.Probability(kRuledOut), 1e-9);
  v1::LinkModelCard card;
  fitted.AddReliability(guesses, card);
  for (const v1::ReliabilityBin& bin : card.reliability())
    EXPECT_NEAR(bin.probability(), bin.observed(), 3 / std::sqrt(bin.answers()));
}

LinkData RandomGraph(bool transitive) {
  std::mt19937 random(5);
  NamedTriples facts;
  for (int i = 0; i < 150; ++i) {
    const auto name = [&] { return absl::StrCat(random() % 200); };
    const std::string a = name(), b = name(), c = name();
    facts.insert(facts.end(), {{a, "r", b},
                               {transitive ? b : name(), "s", c},
                               {transitive ? a : name(), "t", transitive ? c : name()}});
  }
  return DataOf(facts);
}

// Any member that had seen a fold's facts would rank them first.
TEST(CrossFitting, LetsNoMemberSeeTheFactsThatItIsTriedOn) {
  const LinkData data = RandomGraph(false);
  const Folds folds(data, 1);
  const Members whole{.path_networks = Must(folds.TrainPathNetworks(true, {}))};
  Trials held;
  Must(folds.AddTrials(
      whole, {{.width = 32, .n3 = 0.001}, {.embeddings = 15}}, nullptr, {}, [](double) {}, held));
  ASSERT_EQ(held.facts.size(), data.train.size());
  ASSERT_EQ(Blend::MemberColumns(whole).size(), 3);
  for (const auto& [name, column] : Blend::MemberColumns(whole)) {
    std::vector<double> ranks;
    ranks.reserve(held.trials.size());
    for (const rules::Trial& trial : held.trials)
      ranks.push_back(rules::RankOf(trial, trial.features.col(column)));
    EXPECT_LT(MeanReciprocalRank(ranks), 0.1) << name;
  }
}

TEST(PathNetwork, LearnsARuleThatHoldsForEntitiesItNeverSawAndIsStoredWhole) {
  const LinkData data = RandomGraph(true);
  const int32_t r = *data.relations.Find("r"), s = *data.relations.Find("s"), t = *data.relations.Find("t");
  const PathNetwork trained =
      Must(PathNetwork::Train(rules::FactIndex(data.train, data.seen, 3), nullptr, data.train, {}));
  const std::vector<Triple> other = {{0, r, 1}, {1, s, 2}, {0, s, 3}, {3, r, 4}, {5, r, 6}};
  const auto graph = PathNetwork::GraphOf(rules::FactIndex(other, 7, 3), nullptr);
  const std::vector<float> scores = Must(trained.Score(*graph, {0, t, false}));
  EXPECT_THAT(Best(scores, 1, [](int32_t entity) { return entity != 0; }), ElementsAre(2));
  EXPECT_EQ(Must(Must(PathNetwork::Load(Must(trained.Save()), 3)).Score(*graph, {0, t, false})), scores);
}

}  // namespace
}  // namespace tundish::link_prediction::blend
