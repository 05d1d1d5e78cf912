// Filtered ranks: an answer competes with every candidate that is not known to be an answer too, and takes
// the mean rank of those that it ties with. A score of NaN is an error.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "common/links/answer_index.h"
#include "common/links/scorer.h"

namespace tundish::links {

// `known` are the answers of its query, rising.
absl::StatusOr<double> FilteredRank(std::span<const float> scores, int32_t answer,
                                    std::span<const int32_t> known);

// Two for each triple: for its tail, then for its head.
std::vector<Query> BothEnds(std::span<const Triple> triples);

// In the order of BothEnds. `progress` gets the share that is done.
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

// ln Σ exp(score), or kRuledOut if all are.
float LogTotal(std::span<const float> scores);

// The positions of the `count` highest scores that are not kRuledOut and that `wanted` accepts, best first.
std::vector<int32_t> Best(
    std::span<const float> scores, size_t count,
    absl::FunctionRef<bool(int32_t)> wanted = [](int32_t) { return true; });

}  // namespace tundish::links
