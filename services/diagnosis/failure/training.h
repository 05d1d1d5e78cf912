// Learning a score of the remaining life from the filtered sensors, and the life curves that go with it.
#pragma once

#include <functional>

#include "services/diagnosis/failure/preparation.h"
#include "services/diagnosis/failure/stored.pb.h"

namespace tundish::diagnosis::failure {

struct Trained {
  stored::Model model;
  // For each of the card's windows, on lives that the scoring trees had not seen: the Brier score, and that
  // of always giving the overall rate.
  std::vector<std::pair<double, double>> briers;
};

// `prepared` has no objection.
absl::StatusOr<Trained> Train(const Prepared& prepared, const std::function<void(double done)>& progress);

}  // namespace tundish::diagnosis::failure
