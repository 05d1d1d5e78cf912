#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/datasets/stores.h"
#include "services/property/coil_encoder.h"
#include "services/property/method/regressor.h"
#include "services/property/past_coils.h"
#include "services/property/preparation.h"

namespace tundish::property {

// All that answering needs. Immutable.
struct PropertyModel : datasets::LearntModel {
  PropertyModel(v1::PropertyCard own_card, CoilEncoder own_encoder, PastCoils own_past)
      : card(std::move(own_card)), encoder(std::move(own_encoder)), past(std::move(own_past)) {}

  // The settings and the columns.
  v1::PropertyCard card;
  CoilEncoder encoder;
  PastCoils past;
  std::unique_ptr<const Regressor> regressor;
  std::vector<std::string> targets;
  std::vector<double> held_out_maes;
  // One for each input.
  std::vector<stored::InputProfile> profiles;
};

// By its name, or by what it measures: "ReH" finds "yield_mpa".
absl::StatusOr<int> FindTarget(const std::vector<std::string>& targets, std::string_view name);

// The column that names coils, or "".
std::string IdentifierColumn(const v1::PropertyCard& card);

// `ids` is the frame that was prepared, with only that column left.
std::string SavePropertyModel(const datasets::Frame& ids, const Prepared& prepared, const Trained& trained,
                              const datasets::stored::Learnt& learnt);

absl::StatusOr<std::shared_ptr<const PropertyModel>> LoadPropertyModel(std::string_view bytes);

}  // namespace tundish::property
