// What engineers have said of a graph's rules. It is kept apart from the versions, so it holds for them all.
#pragma once

#include <string>
#include <vector>

#include "common/base/call.h"
#include "common/store/database.h"
#include "tundish/reasoning_evaluator/v1/reasoning_evaluator.pb.h"

namespace tundish::reasoning_evaluator {

struct Ruling {
  // As Statement::Text gives it.
  std::string text;
  // 0 if it is switched off.
  double confidence = 0;
  std::string author;

  bool operator==(const Ruling&) const = default;
};

// Cheap to copy and safe to share between threads.
class Rulings {
 public:
  static absl::StatusOr<Rulings> Open(store::Database& database);

  // By their text.
  absl::StatusOr<std::vector<Ruling>> Of(const std::string& graph) const;
  // Of the response's rule, which has its text, its state and, if it is an own one, its confidence.
  absl::Status Set(const Call& call, const std::string& graph, v1::SetRuleResponse& response) const;

 private:
  explicit Rulings(store::Database& database) : database_(&database) {}

  store::Database* database_;
};

}  // namespace tundish::reasoning_evaluator
