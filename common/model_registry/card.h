#pragma once

#include <optional>
#include <string_view>

#include "tundish/common/v1/models.pb.h"

namespace tundish::model_registry {

// A card's first score is the one that must beat its baseline for the version to go live.
inline common::v1::Score& AddScore(common::v1::ModelCard& card, std::string_view name, double value,
                                   std::optional<double> baseline = std::nullopt) {
  common::v1::Score& score = *card.add_scores();
  score.set_name(name);
  score.set_value(value);
  if (baseline) score.set_baseline(*baseline);
  return score;
}

}  // namespace tundish::model_registry
