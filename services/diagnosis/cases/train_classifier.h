#pragma once

#include <absl/functional/function_ref.h>

#include "services/diagnosis/cases/classifier.h"
#include "tundish/diagnosis/v1/card.pb.h"

namespace tundish::diagnosis {

struct TrainedClassifier {
  stored::Classifier stored;
  // For each of kHiddenShares: of cases whose groups neither the members nor the pool had seen.
  std::vector<v1::HiddenSignScores> held_out;
};

// Cross-validates the members, fits the pool to their held-out opinions, and fits them again on all cases,
// which must come from two groups or more.
absl::StatusOr<TrainedClassifier> TrainClassifier(const CaseSet& cases, uint32_t seed,
                                                  absl::FunctionRef<void(double done)> progress);

}  // namespace tundish::diagnosis
