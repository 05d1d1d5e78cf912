#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/model_registry/live_models.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction {

inline constexpr std::string_view kKgtbrn = "kgtbrn";

// One version of a graph's link model. It names its entities and relations, so it outlives changes to the
// graph.
struct LinkModel : model_registry::Servable {
  std::string method;
  int graph_revision = 0;
  // Why its suggestions deserve even less trust than usual, or "".
  std::string caution;
  LinkData data;
  std::unique_ptr<const LearnedScorer> scorer;
};

absl::StatusOr<std::string> SaveLinkModel(const LinkModel& model);

// DATA_LOSS if the bytes are damaged, FAILED_PRECONDITION if a newer Tundish wrote them.
absl::StatusOr<std::shared_ptr<const LinkModel>> LoadLinkModel(std::string_view bytes);

}  // namespace tundish::link_prediction
