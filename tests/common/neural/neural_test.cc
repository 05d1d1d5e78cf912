#include <ATen/Parallel.h>

#include <thread>

#include "common/neural/runtime.h"
#include "common/neural/tensor_storage.h"
#include "common/neural/tensors.pb.h"
#include "common/neural/training_loop.h"
#include "tests/support/matchers.h"

namespace tundish::neural {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;

TEST(TensorStorage, GivesBackEveryTensorBitForBit) {
  torch::manual_seed(1);
  for (int trial = 0; trial < 30; ++trial) {
    const torch::Tensor sizes = torch::randint(0, 4, {trial % 4}, torch::kInt64);
    const torch::IntArrayRef shape(sizes.data_ptr<int64_t>(), sizes.numel());
    const NamedTensors saved = {{"real", torch::randn(shape)},
                                {"whole", torch::randint(-(1LL << 60), 1LL << 60, shape, torch::kInt64)},
                                {"strided", torch::randn({3, 5}).t()}};
    const NamedTensors loaded = Must(LoadTensors(Must(SaveTensors(saved))));
    ASSERT_EQ(loaded.size(), saved.size());
    for (const auto& [name, tensor] : saved) EXPECT_TRUE(loaded.at(name).equal(tensor)) << name << trial;
  }
}

TEST(TensorStorage, RefusesNaNAndOtherTypes) {
  EXPECT_THAT(SaveTensors({{"w", torch::full({2}, NAN)}}),
              FailsWith(StatusCode::kInvalidArgument, "not finite"));
  EXPECT_THAT(SaveTensors({{"w", torch::zeros({2}, torch::kFloat64)}}),
              FailsWith(StatusCode::kInvalidArgument, "float32"));
}

TEST(TensorStorage, TellsDamageFromANewerFormat) {
  const auto load = [](const std::string& text) {
    return LoadTensors(test::Proto<StoredTensors>(text).SerializeAsString());
  };
  EXPECT_EQ(
      Must(load(R"(format_version: 1 tensors { name: "w" type: TYPE_FLOAT32 shape: 1 data: "\0\0\200?" })"))
          .at("w")
          .item<float>(),
      1);
  EXPECT_THAT(load("format_version: 2"), FailsWith(StatusCode::kFailedPrecondition, "upgrade"));
  EXPECT_THAT(load(""), FailsWith(StatusCode::kDataLoss, "damaged"));
  for (const std::string shape : {"2", "-1, -1", "4611686018427387905"}) {
    EXPECT_THAT(load("format_version: 1 tensors { type: TYPE_FLOAT32 data: 'abcd' shape: [" + shape + "] }"),
                FailsWith(StatusCode::kDataLoss, "damaged"));
  }
}

TEST(TensorStorage, ChecksTheShapeAndTypeThatAModelNeeds) {
  const NamedTensors tensors = {{"w", torch::zeros({2, 3})}};
  EXPECT_OK(RequireTensor(tensors, "w", {2, -1}));
  EXPECT_THAT(RequireTensor(tensors, "w", {3, -1}), FailsWith(StatusCode::kDataLoss, "\"w\""));
  EXPECT_THAT(RequireTensor(tensors, "w", {2}), FailsWith(StatusCode::kDataLoss, "\"w\""));
  EXPECT_THAT(RequireTensor(tensors, "w", {2, 3}, torch::kInt64), FailsWith(StatusCode::kDataLoss, "\"w\""));
  EXPECT_THAT(RequireTensor(tensors, "b", {2, 3}), FailsWith(StatusCode::kDataLoss, "\"b\""));
}

// Its one parameter counts the epochs, and `scores` are what validation says in turn.
struct CountingStage {
  explicit CountingStage(std::vector<double> scores) {
    stage.run_epoch = [this] { return parameter.add_(1).item<double>(); };
    if (!scores.empty())
      stage.validate = [scores = std::move(scores), next = 0]() mutable { return scores.at(next++); };
  }

  torch::Tensor parameter = torch::zeros({1});
  Stage stage{.name = "counting", .parameters = {parameter}, .max_epochs = 10, .patience = 2};
};

TEST(TrainingLoop, StopsWhenPatienceRunsOutAndKeepsTheBestEpoch) {
  const CountingStage counting({0.1, 0.05, 0.3, 0.3, 0.2, 0.9});
  std::vector<double> losses;
  const StageResult result =
      Must(RunStage(counting.stage, [&](const EpochReport& report) { losses.push_back(report.loss); }));
  EXPECT_EQ(result.epoch, 3);
  EXPECT_EQ(result.validation_score, 0.3);
  EXPECT_EQ(counting.parameter.item<float>(), 3);
  EXPECT_THAT(losses, testing::ElementsAre(1, 2, 3, 4, 5));
}

TEST(TrainingLoop, GoesOnFromItsBestCheckpointAndSkipsAStageThatEnded) {
  std::map<std::string, std::string> saved;
  const auto run = [&](std::vector<double> scores, std::vector<double>& losses) {
    CountingStage counting(std::move(scores));
    counting.stage.checkpoint_interval = absl::ZeroDuration();
    counting.stage.checkpoints = {[&](std::string_view name) { return saved[std::string(name)]; },
                                  [&](std::string_view name, std::string_view bytes) {
                                    return saved[std::string(name)] = bytes, absl::OkStatus();
                                  }};
    const auto result =
        RunStage(counting.stage, [&](const EpochReport& report) { losses.push_back(report.loss); });
    return result.ok() ? counting.parameter.item<float>() : -1;
  };
  std::vector<double> first, second, third;
  EXPECT_EQ(run({0.1, 0.3, 0.2, NAN}, first), -1);
  EXPECT_EQ(run({0.25, 0.4, 0.1, 0.1}, second), 4);
  EXPECT_THAT(second, testing::ElementsAre(3, 4, 5, 6));
  EXPECT_EQ(run({0.9}, third), 4);
  EXPECT_THAT(third, testing::IsEmpty());
}

TEST(TrainingLoop, RunsOneEpochIfItsTimeIsUp) {
  CountingStage counting({});
  counting.stage.deadline = absl::InfinitePast();
  EXPECT_EQ(Must(RunStage(counting.stage, {})).epoch, 1);
}

TEST(Runtime, TurnsRunningOutOfGpuMemoryIntoAdvice) {
  EXPECT_THAT(Train(0, []() -> absl::Status { C10_THROW_ERROR(OutOfMemoryError, "CUDA out of memory"); }),
              FailsWith(StatusCode::kResourceExhausted, "--device cpu"));
}

TEST(TrainingLoop, KeepsTheStartIfNoEpochBeatsIt) {
  CountingStage counting({0.5, 0.4, 0.5});
  counting.stage.may_keep_start = true;
  EXPECT_EQ(Must(RunStage(counting.stage, {})).epoch, 0);
  EXPECT_EQ(counting.parameter.item<float>(), 0);
}

TEST(TrainingLoop, RunsEveryEpochWithoutValidation) {
  const CountingStage counting({});
  EXPECT_EQ(Must(RunStage(counting.stage, {})).epoch, 10);
  EXPECT_EQ(counting.parameter.item<float>(), 10);
}

TEST(TrainingLoop, ValidatesAndKeepsTheRunningMeanButTrainsOnFromTheLatest) {
  CountingStage counting({});
  counting.stage.max_epochs = 3;
  counting.stage.latest_weight = 0.5;
  std::vector<double> validated;
  counting.stage.validate = [&] { return validated.emplace_back(counting.parameter.item<double>()); };
  ASSERT_OK(RunStage(counting.stage, {}));
  EXPECT_THAT(validated, testing::ElementsAre(1, 1.5, 2.25));
  EXPECT_EQ(counting.parameter.item<float>(), 2.25);
}

TEST(TrainingLoop, FailsOnNaN) {
  CountingStage counting({0.1, NAN});
  EXPECT_THAT(RunStage(counting.stage, {}),
              FailsWith(StatusCode::kInternal, "validation score of counting is nan in epoch 2"));
  counting.stage.run_epoch = [] { return NAN; };
  EXPECT_THAT(RunStage(counting.stage, {}), FailsWith(StatusCode::kInternal, "loss"));
}

TEST(Runtime, ServesOnOneThreadWithoutGradients) {
  at::set_num_threads(2);
  std::jthread([] {
    EXPECT_OK(Infer([] {
      EXPECT_EQ(at::get_num_threads(), 1);
      EXPECT_FALSE((torch::ones({1}).requires_grad_() * 2).requires_grad());
      return absl::OkStatus();
    }));
  }).join();
}

TEST(Runtime, TurnsLibTorchsExceptionsIntoFailures) {
  const auto mismatched = [] {
    torch::ones({2, 3}).mm(torch::ones({2, 3}));
    return absl::OkStatus();
  };
  EXPECT_THAT(Infer(mismatched), FailsWith(StatusCode::kInternal, "cannot be multiplied"));
  EXPECT_THAT(Train(0, mismatched), FailsWith(StatusCode::kInternal, "cannot be multiplied"));
}

}  // namespace
}  // namespace tundish::neural
