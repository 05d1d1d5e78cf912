#include "common/links/ranking.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "common/base/status.h"

namespace tundish::links {

absl::StatusOr<double> FilteredRank(std::span<const float> scores, int32_t answer,
                                    std::span<const int32_t> known) {
  const float own = scores[answer];
  int better = 0;
  int tied = -1;
  int not_numbers = 0;
  for (const float score : scores) {
    better += score > own;
    tied += score == own;
    not_numbers += std::isnan(score);
  }
  if (not_numbers > 0) return absl::InternalError("the model gave a score that is not a number");
  for (const int32_t other : known) {
    better -= scores[other] > own;
    tied -= other != answer && scores[other] == own;
  }
  return 1 + better + tied / 2.0;
}

std::vector<Query> BothEnds(std::span<const Triple> triples) {
  std::vector<Query> queries;
  for (const Triple& triple : triples) queries.insert(queries.end(), {triple.Ask(false), triple.Ask(true)});
  return queries;
}

absl::StatusOr<std::vector<double>> RankEntities(const Scorer& scorer, std::span<const Triple> triples,
                                                 const AnswerIndex& known,
                                                 const std::function<void(double)>& progress) {
  const std::vector<Query> queries = BothEnds(triples);
  std::vector<double> ranks(queries.size());
  RETURN_IF_ERROR(scorer.ScoreEntities(queries, [&](size_t i, std::span<float> scores) -> absl::Status {
    const int32_t answer = triples[i / 2].Answer(queries[i].wants_head);
    ASSIGN_OR_RETURN(ranks[i], FilteredRank(scores, answer, known.AnswersTo(queries[i])));
    if (progress) progress((i + 1.0) / ranks.size());
    return absl::OkStatus();
  }));
  return ranks;
}

absl::StatusOr<std::vector<double>> RankRelations(const Scorer& scorer, std::span<const Triple> triples,
                                                  const AnswerIndex& known) {
  std::vector<EntityPair> pairs;
  for (const Triple& triple : triples) pairs.push_back({triple.head, triple.tail});
  std::vector<double> ranks(pairs.size());
  RETURN_IF_ERROR(scorer.ScoreRelations(pairs, [&](size_t i, std::span<float> scores) -> absl::Status {
    std::vector<int32_t> answers;
    for (int32_t relation = 0; relation < scores.size(); ++relation) {
      if (known.Contains({pairs[i].head, relation, pairs[i].tail})) answers.push_back(relation);
    }
    ASSIGN_OR_RETURN(ranks[i], FilteredRank(scores, triples[i].relation, answers));
    return absl::OkStatus();
  }));
  return ranks;
}

double MeanReciprocalRank(std::span<const double> ranks) {
  double sum = 0;
  for (const double rank : ranks) sum += 1 / rank;
  return sum / ranks.size();
}

double HitsAt(int places, std::span<const double> ranks) {
  return static_cast<double>(std::ranges::count_if(ranks, [&](double rank) { return rank <= places; })) /
         ranks.size();
}

bool ClearlyBetter(std::span<const double> ranks, std::span<const double> others) {
  const double gain = MeanReciprocalRank(ranks) - MeanReciprocalRank(others);
  double squares = 0;
  for (size_t i = 0; i < ranks.size(); ++i) squares += std::pow(1 / ranks[i] - 1 / others[i] - gain, 2);
  return gain > 2 * std::sqrt(squares) / ranks.size();
}

float LogTotal(std::span<const float> scores) {
  const Eigen::Map<const Eigen::ArrayXf> all(scores.data(), scores.size());
  const float most = scores.empty() ? kRuledOut : all.maxCoeff();
  // The floor keeps exp from slow, denormal results.
  return most == kRuledOut ? most : most + std::log((all - most).max(-60).exp().sum());
}

std::vector<int32_t> Best(std::span<const float> scores, size_t count,
                          absl::FunctionRef<bool(int32_t)> wanted) {
  const auto better = [&](int32_t a, int32_t b) {
    return scores[a] != scores[b] ? scores[a] > scores[b] : a < b;
  };
  // A heap with the worst that is kept on top.
  std::vector<int32_t> best;
  float bar = kRuledOut;
  for (int32_t i = 0; i < scores.size() && count > 0; ++i) {
    if (scores[i] <= bar || !wanted(i)) continue;
    if (best.size() == count) {
      std::ranges::pop_heap(best, better);
      best.pop_back();
    }
    best.push_back(i);
    std::ranges::push_heap(best, better);
    if (best.size() == count) bar = scores[best.front()];
  }
  std::ranges::sort_heap(best, better);
  return best;
}

}  // namespace tundish::links
