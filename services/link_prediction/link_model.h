#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/model_registry/live_models.h"
#include "services/link_prediction/blend/blend.h"
#include "services/link_prediction/calibration.h"

namespace tundish::link_prediction {

inline constexpr std::string_view kBlend = "blend";
inline constexpr std::string_view kKgtbrn = "kgtbrn";

// One version of a graph's link model. It names its entities and relations, so it outlives changes to the
// graph.
struct LinkModel : model_registry::Servable {
  // The context's first entities, and its relations, are those of `data`.
  absl::StatusOr<std::unique_ptr<const blend::Blend>> Apply(const blend::Context& context) const {
    return blend::Blend::Make(members, judge, context);
  }

  // If not, it knows an entity by its facts alone.
  bool ReadsLabels() const { return judge ? members.reads_labels : members.network->ReadsLabels(); }

  std::string method;
  int graph_revision = 0;
  // Why its suggestions deserve even less trust than usual, or "".
  std::string caution;
  LinkData data;
  blend::Members members;
  // Only a blend has one.
  std::optional<rules::Judge> judge;
  Calibration calibration, relation_calibration;
  // For each of `data.train`, and whether they come from models that had not seen it.
  std::vector<float> plausibilities;
  bool facts_were_held_out = false;
};

absl::StatusOr<std::string> SaveLinkModel(const LinkModel& model);

// DATA_LOSS if the bytes are damaged, FAILED_PRECONDITION if a newer Tundish wrote them.
absl::StatusOr<std::shared_ptr<const LinkModel>> LoadLinkModel(std::string_view bytes);

}  // namespace tundish::link_prediction
