#pragma once

#include "common/model_registry/live_models.h"
#include "services/graph/text/model/text_model.h"

namespace tundish::graph {

inline constexpr std::string_view kTextTrainJob = "train";

struct ServedTextModel : model_registry::Servable {
  explicit ServedTextModel(TextModel loaded) : model(std::move(loaded)) {}
  const TextModel model;
};

absl::StatusOr<std::shared_ptr<const model_registry::Servable>> LoadTextModel(std::string_view bytes);

// A request's examples: those to learn from, then those to score on.
struct TrainingTexts {
  static absl::StatusOr<TrainingTexts> Of(const v1::TrainTextModelRequest& request);

  Labels labels;
  std::vector<Example> examples;
  size_t held_out = 0;
};

// The job's spec is the request.
absl::Status RunTextTraining(const model_registry::Registry& registry, jobs::JobRun& run);

}  // namespace tundish::graph
