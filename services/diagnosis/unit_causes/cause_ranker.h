#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <span>

#include "services/diagnosis/unit_causes/explanations.h"
#include "services/diagnosis/unit_causes/sharpening.h"
#include "tundish/diagnosis/v1/unit_causes.pb.h"

namespace tundish::diagnosis {

// Ranks one defect's causes by a unit's readings. Immutable, so safe to share between threads.
class CauseRanker {
 public:
  // Confirmed cases whose cause the graph no longer has are passed over.
  CauseRanker(snapshot::SnapshotPtr graph, snapshot::EntityId defect,
              std::span<const v1::DefectCase> confirmed);

  // Fails if the defect has no cause, or a reading is infinite.
  absl::Status Rank(const common::v1::Record& values, int most, v1::CauseRanking& ranking) const;

 private:
  struct Measured {
    std::string_view name;
    double value;
  };
  // By squeezed name.
  using Readings = absl::flat_hash_map<std::string, Measured>;
  struct Scale {
    std::string key;
    double mean, deviation;
  };

  static Readings ReadingsOf(const common::v1::Record& values);
  static std::vector<Scale> ScalesOf(std::span<const Readings> cases);
  static const Measured* Find(const Readings& readings, const LimitSign& sign);
  std::vector<double> SignValues(const Readings& readings) const;
  Eigen::VectorXd Evidence(std::span<const double> sign_values) const;
  Eigen::VectorXd Standardised(const Readings& readings) const;
  void AddSigns(const Candidate& cause, const Readings& readings, std::vector<double> sign_values,
                v1::UnitCause& out) const;
  void AddLearnt(int cause, const Readings& readings, const Eigen::VectorXd& standardised,
                 v1::UnitCause& out) const;
  void AddChain(const Candidate& cause, std::span<const double> sign_values, v1::UnitCause& out) const;

  snapshot::SnapshotPtr graph_;
  snapshot::EntityId defect_;
  Explanations explanations_;
  std::vector<Scale> scales_;
  Sharpening sharpening_;
  int cases_ = 0;
};

// The direct cause of `defect` that the words mean, or an error that lists them.
absl::StatusOr<snapshot::EntityId> ResolveCause(const snapshot::Snapshot& graph, snapshot::EntityId defect,
                                                std::string_view words);

}  // namespace tundish::diagnosis
