// These need a CUDA device, and a LibTorch that was built for it. Elsewhere they skip, in CI too.
#include "common/neural/device.h"
#include "common/neural/runtime.h"
#include "services/link_prediction/kgtbrn/encoder.h"
#include "services/link_prediction/training.h"
#include "tests/services/link_prediction/examples.h"

namespace tundish::link_prediction {
namespace {

using test::Must;

class Cuda : public testing::Test {
 protected:
  void SetUp() override {
    if (!neural::ChooseDevice("cuda").ok()) GTEST_SKIP() << "there is no CUDA device";
  }

  const LinkData data_ = DataOf(PatternedPlant());
};

TEST_F(Cuda, EncodesAndScoresAsTheCpuDoes) {
  const auto scores_on = [&](torch::Device device) {
    torch::manual_seed(1);
    std::mt19937_64 random(1);
    const kgtbrn::Encoder encoder(data_, {.width = 16}, device, random);
    const kgtbrn::Branches branches(16, device);
    for (const auto& group :
         {encoder.embedding_parameters(), encoder.attention_parameters(), branches.parameters()}) {
      for (const torch::Tensor& parameter : group)
        parameter.detach().copy_(0.3 * torch::randn(parameter.sizes()));
    }
    const torch::Tensor all = encoder.Freeze(true).entities.to(device);
    return branches
        .Score(all.slice(0, 0, 2), encoder.relations().slice(0, 0, 2), all.expand({2, -1, -1}),
               torch::arange(2, device).to(torch::kBool))
        .cpu();
  };
  EXPECT_TRUE(scores_on(neural::TrainingDevice()).allclose(scores_on(torch::kCPU), 1e-3, 1e-3));
}

TEST_F(Cuda, TrainsAModelThatIsStoredAndServesOnTheCpu) {
  const TrainedModel trained = Must(TrainLinkModel(data_, {.device = Must(neural::ChooseDevice("cuda"))}));
  EXPECT_EQ(trained.card.device(), "cuda:0");
  const auto model = Must(LoadLinkModel(Must(SaveLinkModel(*trained.model))));
  const Triple missing = {*model->data.entities.Find("worn roller"), *model->data.relations.Find("causes"),
                          *model->data.entities.Find("roller marks")};
  EXPECT_THAT(Must(RankEntities(*Must(model->Apply(blend::Context::Of(model->data))), {&missing, 1},
                                AnswerIndex({model->data.train}))),
              testing::Each(1));
}

TEST_F(Cuda, FailsWithAdviceWhenItsMemoryRunsOutAndWorksAfterwards) {
  const auto take = [](int64_t floats) {
    return neural::Train(0,
                         [&] { return torch::zeros({floats}, neural::TrainingDevice()), absl::OkStatus(); });
  };
  EXPECT_THAT(take(int64_t{1} << 40), test::FailsWith(absl::StatusCode::kResourceExhausted, "--device cpu"));
  EXPECT_OK(take(1'000));
}

}  // namespace
}  // namespace tundish::link_prediction
