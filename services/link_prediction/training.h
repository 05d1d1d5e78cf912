// From a graph's facts to a link model and its card.
#pragma once

#include <functional>
#include <memory>

#include "common/neural/epoch_report.h"
#include "services/link_prediction/link_model.h"
#include "tundish/common/v1/models.pb.h"

namespace tundish::link_prediction {

struct TrainingOptions {
  uint32_t seed = 0;
  int graph_revision = 0;
  // Gets each epoch, and the share of the work that is done.
  std::function<void(const neural::EpochReport&, double fraction)> observe;
};

struct TrainedModel {
  std::unique_ptr<LinkModel> model;
  common::v1::ModelCard card;
};

// Chooses settings on `data.valid`, or on some training triples if that is empty. Training triples that were
// held out for this go back in for a second training with those settings, so the model knows every fact.
absl::StatusOr<TrainedModel> TrainLinkModel(LinkData data, const TrainingOptions& options);

}  // namespace tundish::link_prediction
