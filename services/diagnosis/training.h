// Making a model from each kind of knowledge. It knows nothing of jobs or stores.
#pragma once

#include <functional>

#include "common/snapshot/snapshot.h"
#include "services/diagnosis/stored_model.pb.h"
#include "services/diagnosis/tables/case_knowledge.h"
#include "tundish/common/v1/models.pb.h"

namespace tundish::diagnosis {

// A table, a graph or both, read and ready to train on.
struct Material {
  // `graph` may be null. The first `table_rows` rows are from files, and the rest are outcomes.
  static absl::StatusOr<Material> Read(const datasets::Frame& frame, int table_rows,
                                       const snapshot::Snapshot* graph,
                                       const v1::DiagnosisSettings& settings);

  v1::DiagnosisCard Card() const;

  v1::DiagnosisSettings settings;
  Prepared prepared;
  std::optional<stored::FaultGraph> network;
  std::vector<std::string> notes;
};

struct Trained {
  stored::Model model;
  common::v1::ModelCard card;
};

using Progress = absl::FunctionRef<void(double done, std::string_view stage)>;

// `source` names the files of the cases.
absl::StatusOr<Trained> Train(const Material& material, std::string_view source, Progress progress);

absl::StatusOr<Trained> FromBif(const std::string& text, std::string_view file,
                                const v1::DiagnosisSettings& settings);

}  // namespace tundish::diagnosis
