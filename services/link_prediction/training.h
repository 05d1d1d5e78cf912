// From a graph's facts to a link model and its card.
#pragma once

#include <functional>
#include <memory>

#include "common/neural/epoch_report.h"
#include "common/rules/rule_model.h"
#include "services/link_prediction/link_model.h"
#include "tundish/common/v1/models.pb.h"

namespace tundish::link_prediction {

struct TrainingOptions {
  std::string method{kBlend};
  uint32_t seed = 0;
  int graph_revision = 0;
  // As ChooseDevice names it.
  std::string device = "cpu";
  bool labels = true;
  // The evaluator's. Without them a blend samples paths for itself.
  std::shared_ptr<const rules::RuleModel> live_rules;
  // Each part of the training gets a share of the time until then.
  absl::Time deadline = absl::InfiniteFuture();
  Checkpoints checkpoints;
  std::function<void(const neural::EpochReport&)> observe = [](const neural::EpochReport&) {};
  std::function<void(double done, std::string_view stage)> progress = [](double, std::string_view) {};
};

struct TrainedModel {
  std::unique_ptr<LinkModel> model;
  common::v1::ModelCard card;
};

// Chooses settings on `data.valid`, or on some training triples if that is empty. Training triples that were
// held out for this go back in for a second training with those settings, so the model knows every fact.
absl::StatusOr<TrainedModel> TrainLinkModel(LinkData data, const TrainingOptions& options);

}  // namespace tundish::link_prediction
