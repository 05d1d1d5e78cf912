#include "services/link_prediction/predictor.h"
#include "services/link_prediction/shared.h"
#include "tests/services/link_prediction/examples.h"

namespace tundish::link_prediction {
namespace {

using test::FailsWith;
using test::Must;
using testing::ElementsAre;

// Gives every query the same scores.
class FixedScorer : public Scorer {
 public:
  explicit FixedScorer(std::vector<float> scores) : scores_(std::move(scores)) {}

  absl::Status ScoreEntities(std::span<const Query> queries, Reader read) const override {
    return Repeat(queries.size(), read);
  }
  absl::Status ScoreRelations(std::span<const EntityPair> pairs, Reader read) const override {
    return Repeat(pairs.size(), read);
  }

 private:
  absl::Status Repeat(size_t times, Reader read) const {
    for (size_t i = 0; i < times; ++i) {
      std::vector<float> scores = scores_;
      RETURN_IF_ERROR(read(i, scores));
    }
    return absl::OkStatus();
  }

  std::vector<float> scores_;
};

TEST(Ranking, LeavesOutOtherKnownAnswersAndGivesTiesTheirMeanRank) {
  const std::vector<Triple> test = {{0, 0, 3}};
  const std::vector<Triple> train = {{0, 0, 1}, {0, 0, 5}, {0, 1, 2}};
  // The tail, 3, is behind 2 and ties with 4; 1 and 5 are known. The head, 0, is last of the six.
  EXPECT_THAT(Must(RankEntities(FixedScorer({0, 9, 8, 5, 5, 5}), test, AnswerIndex({train, test}))),
              ElementsAre(2.5, 6));
}

TEST(Ranking, PutsAConstantScorerAtChance) {
  const std::vector<Triple> test = {{0, 0, 1}};
  const auto ranks = Must(RankEntities(FixedScorer(std::vector<float>(101, 7)), test, AnswerIndex({test})));
  EXPECT_THAT(ranks, ElementsAre(51, 51));
  EXPECT_EQ(HitsAt(10, ranks), 0);
}

TEST(Ranking, FailsOnNaN) {
  const std::vector<Triple> test = {{0, 0, 1}};
  EXPECT_THAT(RankEntities(FixedScorer({1, 2, NAN}), test, AnswerIndex({test})),
              FailsWith(absl::StatusCode::kInternal, "not a number"));
}

TEST(Ranking, FiltersRelationsToo) {
  const std::vector<Triple> test = {{0, 2, 1}};
  const std::vector<Triple> train = {{0, 0, 1}, {1, 1, 0}};
  EXPECT_THAT(Must(RankRelations(FixedScorer({9, 8, 7}), test, AnswerIndex({train, test}))), ElementsAre(2));
}

TEST(Ranking, SummarisesRanks) {
  const std::vector<double> ranks = {1, 1.5, 4, 12};
  EXPECT_DOUBLE_EQ(MeanReciprocalRank(ranks), 0.5);
  EXPECT_EQ(HitsAt(1, ranks), 0.25);
  EXPECT_EQ(HitsAt(10, ranks), 0.75);
}

TEST(Ranking, TellsAClearGainFromLuck) {
  const std::vector<double> second(8, 2);
  // Gains of 0.5 and 0: the mean is 0.0625 or 0.25, and the standard error 0.058 or 0.088.
  EXPECT_FALSE(ClearlyBetter(std::vector<double>{1, 2, 2, 2, 2, 2, 2, 2}, second));
  EXPECT_TRUE(ClearlyBetter(std::vector<double>{1, 1, 1, 1, 2, 2, 2, 2}, second));
  EXPECT_FALSE(ClearlyBetter(second, second));
}

TEST(Ranking, AgreesWithSortingOnRandomCases) {
  std::mt19937 random(1);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<float> scores(2 + below(12));
    for (float& score : scores) score = below(5) == 0 ? kRuledOut : below(4);
    std::vector<Triple> known(1 + below(20));
    for (Triple& triple : known) triple = {below(2), below(2), below(scores.size())};
    const Triple asked = known[0];
    std::vector<float> rivals;
    for (int tail = 0; tail < scores.size(); ++tail) {
      if (tail == asked.tail || std::ranges::count(known, Triple{asked.head, asked.relation, tail}) == 0)
        rivals.push_back(scores[tail]);
    }
    std::ranges::sort(rivals, std::greater());
    const auto tied = std::ranges::equal_range(rivals, scores[asked.tail], std::greater());
    const double expected = (tied.begin() - rivals.begin() + 1 + (tied.end() - rivals.begin())) / 2.0;
    EXPECT_EQ(Must(RankEntities(FixedScorer(scores), {&asked, 1}, AnswerIndex({known})))[0], expected)
        << trial;

    std::vector<int32_t> order;
    for (int i = 0; i < scores.size(); ++i) {
      if (scores[i] != kRuledOut && i % 3 != 0) order.push_back(i);
    }
    std::ranges::stable_sort(order, std::greater(), [&](int i) { return scores[i]; });
    const size_t top = below(6);
    order.resize(std::min(order.size(), top));
    EXPECT_EQ(Best(scores, top, [](int32_t i) { return i % 3 != 0; }), order) << trial;
  }
}

TEST(Baseline, CountsTheAnswersOfEachSideOfARelation) {
  const LinkData data = DataOf({{"a", "r", "x"}, {"b", "r", "x"}, {"b", "r", "y"}, {"y", "s", "a"}});
  std::vector<std::vector<float>> rows;
  const std::vector<Query> queries = {{0, 0, false}, {0, 0, true}};
  ASSERT_OK(FrequencyScorer(data).ScoreEntities(queries, [&](size_t, std::span<float> scores) {
    rows.emplace_back(scores.begin(), scores.end());
    return absl::OkStatus();
  }));
  ASSERT_THAT(data.entities.all(), ElementsAre("a", "x", "b", "y"));
  EXPECT_THAT(rows, ElementsAre(ElementsAre(0, 2, 0, 1), ElementsAre(1, 0, 2, 0)));
}

TEST(RelationTypes, CountARatioOfExactlyOneAndAHalfAsMany) {
  const LinkData data = DataOf({{"a", "one", "a"},
                                {"a", "fans out", "x"},
                                {"a", "fans out", "y"},
                                {"b", "fans out", "z"},
                                {"a", "fans in", "x"},
                                {"b", "fans in", "x"},
                                {"a", "both", "x"},
                                {"a", "both", "y"},
                                {"b", "both", "x"}});
  const std::vector<RelationType> types = ClassifyRelations(data);
  const auto type = [&](const char* name) { return types[*data.relations.Find(name)]; };
  EXPECT_EQ(type("one").name(), "1-1");
  EXPECT_EQ(type("fans out").name(), "1-N");
  EXPECT_EQ(type("fans in").name(), "N-1");
  EXPECT_EQ(type("both").name(), "N-N");
  EXPECT_TRUE(type("fans out").HasManyAnswers({.wants_head = false}));
  EXPECT_FALSE(type("fans out").HasManyAnswers({.wants_head = true}));
  EXPECT_TRUE(type("one").has_loops);
  EXPECT_FALSE(type("both").has_loops);
}

TEST(HoldingOut, MakesEntitiesOfHeldOutFactsUnseen) {
  LinkData data = DataOf({{"a", "r", "b"}, {"c", "r", "d"}, {"d", "r", "b"}});
  data.valid = {{*data.entities.Find("a"), 0, *data.entities.Find("b")}};
  const LinkData split = WithValidationHeldOut(data);
  EXPECT_EQ(split.train.size(), 2);
  EXPECT_THAT(split.unseen_labels(), ElementsAre("a"));
  EXPECT_EQ(split.entities[split.valid[0].head], "a");
  EXPECT_EQ(split.entities[split.valid[0].tail], "b");
}

}  // namespace
}  // namespace tundish::link_prediction
