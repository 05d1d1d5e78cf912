// What every method of link prediction offers.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/links/link_data.h"

namespace tundish::links {

// The score of a candidate that is no answer at all.
inline constexpr float kRuledOut = -std::numeric_limits<float>::infinity();

// A triple without its relation.
struct EntityPair {
  int32_t head;
  int32_t tail;
};

// Higher scores are likelier. Immutable, so safe to share between threads.
class Scorer {
 public:
  // Gets the position of a query and the score of each candidate, which it may overwrite.
  using Reader = absl::FunctionRef<absl::Status(size_t position, std::span<float> scores)>;

  virtual ~Scorer() = default;

  // Both call `read` once for each query, in order, and stop at its first failure.
  virtual absl::Status ScoreEntities(std::span<const Query> queries, Reader read) const = 0;
  virtual absl::Status ScoreRelations(std::span<const EntityPair> pairs, Reader read) const = 0;
  // If not, it must not be asked for relations.
  virtual bool RanksRelations() const { return true; }
};

// A trained model of the seen entities of its LinkData.
class LearnedScorer : public Scorer {
 public:
  // The same model with more entities, which take the next numbers and are known by nothing but their labels.
  virtual absl::StatusOr<std::unique_ptr<Scorer>> WithUnseen(std::span<const std::string> labels) const = 0;
  // If not, it has nothing to say of such entities.
  virtual bool ReadsLabels() const = 0;

  virtual absl::StatusOr<std::string> Save() const = 0;
};

}  // namespace tundish::links
