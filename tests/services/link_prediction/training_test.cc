#include "services/link_prediction/training.h"

#include "common/links/stored_data.pb.h"
#include "services/link_prediction/kgtbrn/kgtbrn.h"
#include "services/link_prediction/shared.h"
#include "services/link_prediction/stored_model.pb.h"
#include "tests/services/link_prediction/examples.h"

namespace tundish::link_prediction {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;
using testing::HasSubstr;

// For every training query, and for one about an entity that is known only by its label.
std::vector<float> AllScores(const LearnedScorer& model, const LinkData& data) {
  std::vector<Query> queries = {{data.seen, 0, true}};
  std::vector<EntityPair> pairs;
  for (const Triple& triple : data.train) {
    queries.insert(queries.end(), {triple.Ask(false), triple.Ask(true)});
    pairs.push_back({triple.head, triple.tail});
  }
  std::vector<float> all;
  const auto keep = [&](size_t, std::span<float> scores) {
    all.insert(all.end(), scores.begin(), scores.end());
    return absl::OkStatus();
  };
  const auto scorer = Must(model.WithUnseen(std::vector<std::string>{"roller scars"}));
  Must(scorer->ScoreEntities(queries, keep));
  Must(scorer->ScoreRelations(pairs, keep));
  return all;
}

TEST(Kgtbrn, LearnsItsTrainingFactsAndReloadsToTheSameScoresUnderEveryPlan) {
  const LinkData data = DataOf(PatternedPlant());
  const kgtbrn::Settings settings{.width = 32, .n3 = 0.01, .batch_queries = 16};
  std::vector<kgtbrn::Plan> plans(3, {settings, {.embeddings = 15, .attention = 1, .branches = 1}});
  plans[1].settings.joint_attention = false;
  plans[1].settings.labels = false;
  plans[2].settings.joint_attention = false;
  plans[2].settings.sampled_entities = 20;
  plans[2].settings.max_edges = 2;
  plans[2].settings.group_queries = 3;
  for (kgtbrn::Plan& plan : plans) {
    const kgtbrn::Trained whole = Must(kgtbrn::Fit(data, plan, {.seed = 1}));
    EXPECT_GT(MeanReciprocalRank(Must(RankEntities(*whole.scorer, data.train, AnswerIndex({data.train})))),
              0.8);
    const std::vector<float> scores = AllScores(*whole.scorer, data);
    EXPECT_TRUE(AllScores(*Must(kgtbrn::Load(Must(whole.scorer->Save()), data)), data) == scores);
    plan.epochs.branches = 0;
    EXPECT_FALSE(AllScores(*Must(kgtbrn::Fit(data, plan, {.seed = 1})).scorer, data) == scores);
  }
}

TEST(Training, GivesOneModelForOneSeed) {
  const auto train = [](uint32_t seed) {
    return Must(SaveLinkModel(
        *Must(TrainLinkModel(DataOf({{"a", "r", "b"}, {"b", "r", "c"}, {"c", "s", "a"}}), {.seed = seed}))
             .model));
  };
  const std::string first = train(1);
  EXPECT_TRUE(train(1) == first);
  EXPECT_FALSE(train(2) == first);
}

TEST(Training, CopesWithRandomTinyGraphsAndSaysHowLittleItKnows) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 10; ++trial) {
    const auto name = [&] { return std::array{"a", "-", "偏析", "long name", "007"}[random() % 5]; };
    NamedTriples facts = {{"a", "r", "a"}, {name(), "s", name()}};
    for (int extra = trial / 2; extra > 0; --extra)
      facts.push_back({name(), random() % 2 == 0 ? "r" : "t", name()});
    const LinkData data = DataOf(facts);
    double progress = 0;
    const auto watch = [&](double fraction, std::string_view) {
      EXPECT_GE(fraction, std::exchange(progress, fraction));
      EXPECT_LE(fraction, 1);
    };
    const TrainedModel trained =
        Must(TrainLinkModel(data, {.seed = static_cast<uint32_t>(trial), .progress = watch}));
    const auto model = Must(LoadLinkModel(Must(SaveLinkModel(*trained.model))));
    EXPECT_EQ(model->data.train, data.train);
    EXPECT_THAT(model->caution, HasSubstr("only 1 fact"));
    EXPECT_THAT(AllScores(*model->members.network, data), testing::Each(testing::Not(testing::IsNan())));
    EXPECT_OK(RankEntities(*Must(model->Apply(blend::Context::Of(model->data))), model->data.train,
                           AnswerIndex({})));
    EXPECT_THAT(model->plausibilities, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
  }
}

TEST(Training, StillGivesAWholeModelWhenItHasNoTime) {
  int epochs = 0;
  const TrainedModel trained = Must(
      TrainLinkModel(DataOf(PatternedPlant()),
                     {.deadline = absl::Now(), .observe = [&](const neural::EpochReport&) { ++epochs; }}));
  // The first of the tuning, and the first of the final training.
  EXPECT_EQ(epochs, 2);
  const auto model = Must(LoadLinkModel(Must(SaveLinkModel(*trained.model))));
  EXPECT_FALSE(model->facts_were_held_out);
  EXPECT_OK(
      RankEntities(*Must(model->Apply(blend::Context::Of(model->data))), model->data.train, AnswerIndex({})));
}

TEST(Training, RefusesAGraphOfOneFactAndValidationThatLeavesNone) {
  EXPECT_THAT(LinkDataOf(*test::SnapshotOf({{"a", "r", "b"}})),
              FailsWith(StatusCode::kFailedPrecondition, "at least 2"));
  LinkData data = DataOf({{"a", "r", "b"}, {"b", "r", "c"}});
  data.valid = data.train;
  EXPECT_THAT(TrainLinkModel(data, {}), FailsWith(StatusCode::kInvalidArgument, "none to train on"));
}

TEST(Training, RefusesAGraphPastALimit) {
  NamedTriples facts;
  for (int i = 0; i <= links::kMaxModelRelations; ++i) facts.push_back({"a", absl::StrCat("r", i), "b"});
  EXPECT_THAT(LinkDataOf(*test::SnapshotOf(facts)),
              FailsWith(StatusCode::kFailedPrecondition, "5001 relations"));
}

TEST(StoredLinkModel, IsRefusedIfDamagedOrNewer) {
  const TrainedModel trained = Must(TrainLinkModel(DataOf({{"a", "r", "b"}, {"b", "r", "c"}}), {}));
  const auto load_changed = [&](const std::function<void(StoredModel&)>& change) {
    StoredModel stored;
    EXPECT_TRUE(stored.ParseFromString(Must(SaveLinkModel(*trained.model))));
    change(stored);
    return LoadLinkModel(stored.SerializeAsString());
  };
  EXPECT_OK(load_changed([](StoredModel&) {}));
  EXPECT_THAT(load_changed([](StoredModel& s) { s.set_format_version(2); }),
              FailsWith(StatusCode::kFailedPrecondition, "newer"));
  EXPECT_THAT(load_changed([](StoredModel& s) {
                links::StoredData data;
                for (const uint32_t id : {0, 0, 3}) data.add_train(id);
                s.mutable_data()->append(data.SerializeAsString());
              }),
              FailsWith(StatusCode::kDataLoss, "damaged"));
  EXPECT_THAT(load_changed([](StoredModel& s) {
                links::StoredData data;
                data.add_relations("s");
                s.mutable_data()->append(data.SerializeAsString());
              }),
              FailsWith(StatusCode::kDataLoss, "relations"));
  EXPECT_THAT(load_changed([](StoredModel& s) { s.mutable_network()->pop_back(); }),
              FailsWith(StatusCode::kDataLoss, "damaged"));
  EXPECT_THAT(load_changed([](StoredModel& s) { s.clear_judge(); }),
              FailsWith(StatusCode::kDataLoss, "damaged"));
}

}  // namespace
}  // namespace tundish::link_prediction
