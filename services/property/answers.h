// From coils to what the service says of them.
#pragma once

#include "common/base/call.h"
#include "common/datasets/frame.h"
#include "services/property/property_model.h"
#include "services/property/specifications.h"

namespace tundish::property {

inline constexpr double kPassProbability = 0.95;

// A model, and the specifications in force for it: null if there are none.
struct Judge {
  const PropertyModel& model;
  const Specifications* specifications;
};

struct Extras {
  bool explain = false;
  int similar = 0;
};

// One answer for each of the frame's rows, in which `row` and `id` are left to the caller.
absl::Status AnswerCoils(const Call& call, const Judge& judge, const datasets::Frame& coils,
                         const CoilEncoder::Binding& binding, Extras extras,
                         google::protobuf::RepeatedPtrField<v1::CoilPrediction>& answers);

// A row for each coil and target.
absl::StatusOr<Table> AnswerTable(const PropertyModel& model,
                                  const google::protobuf::RepeatedPtrField<v1::CoilPrediction>& answers);

// One for each of the model's targets.
absl::StatusOr<std::vector<Bounds>> BoundsOf(const PropertyModel& model,
                                             const google::protobuf::RepeatedPtrField<v1::Limit>& limits);

void AddProperties(const PropertyModel& model, const Predictions& predictions, int coil,
                   google::protobuf::RepeatedPtrField<v1::PropertyPrediction>& properties);

std::string FlagsText(const google::protobuf::RepeatedPtrField<v1::Flag>& flags);

}  // namespace tundish::property
