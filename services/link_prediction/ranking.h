// Filtered ranks: an answer competes with every candidate that is not known to be an answer too, and takes
// the mean rank of those that it ties with. A score of NaN is an error.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "services/link_prediction/answer_index.h"
#include "services/link_prediction/scorer.h"

namespace tundish::link_prediction {

// Two for each triple: its tail's, then its head's. `progress` gets the share that is done.
absl::StatusOr<std::vector<double>> RankEntities(const Scorer& scorer, std::span<const Triple> triples,
                                                 const AnswerIndex& known,
                                                 const std::function<void(double)>& progress = {});

// One for each triple.
absl::StatusOr<std::vector<double>> RankRelations(const Scorer& scorer, std::span<const Triple> triples,
                                                  const AnswerIndex& known);

// `ranks` must not be empty.
double MeanReciprocalRank(std::span<const double> ranks);
double HitsAt(int places, std::span<const double> ranks);

// Whether the first ranks have a higher MRR than the second, of the same queries, by more than two standard
// errors.
bool ClearlyBetter(std::span<const double> ranks, std::span<const double> others);

}  // namespace tundish::link_prediction
