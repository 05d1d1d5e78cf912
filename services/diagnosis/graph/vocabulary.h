// What a graph's relations, types and attributes say about faults, by their names.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "common/snapshot/snapshot.h"

namespace tundish::diagnosis {

// What is asked of an entity.
enum class Topic { kEffect, kSign, kRepair, kPlace, kPoint, kClass, kAbove, kBelow, kUnit, kPrior };

enum class Level { kUnknown, kEquipment, kPoint, kSign, kCause };

// Reads a snapshot, which must outlive it.
class Vocabulary {
 public:
  struct Related {
    snapshot::EntityId entity = 0;
    std::optional<float> weight;
  };

  explicit Vocabulary(const snapshot::Snapshot& graph);

  // By facts in either direction, the weightiest first.
  std::vector<Related> Of(snapshot::EntityId entity, Topic topic) const;
  // An attribute, or else the name of a related entity, as a sheet's --link gives it. "" without either.
  std::string Value(snapshot::EntityId entity, Topic topic) const;
  // That value as a limit or a prior: "90", "4,5" or "90 °C". Nothing without one.
  absl::StatusOr<std::optional<double>> Number(snapshot::EntityId entity, Topic topic) const;
  // By its type.
  Level LevelOf(snapshot::EntityId entity) const;

 private:
  struct Meaning {
    Topic topic;
    // It is said of the tail.
    bool inverse;
  };

  const snapshot::Snapshot& graph_;
  // By relation.
  std::vector<std::optional<Meaning>> meanings_;
};

}  // namespace tundish::diagnosis
