#include "services/link_prediction/blend/blend.h"

#include <numeric>

#include "common/base/status.h"
#include "common/learning/parallel.h"
#include "services/link_prediction/blend/label_evidence.h"
#include "services/link_prediction/blend/walks.h"

namespace tundish::link_prediction::blend {
namespace {

using Scores = Eigen::Map<Eigen::ArrayXf>;

// The candidates that each member names.
constexpr size_t kByNetwork = 40, kByRules = 40, kByPaths = 30, kByAWalk = 12;
constexpr std::array kNamingWalks = {WalkNumber("L"), WalkNumber("Lf"), WalkNumber("fL"), WalkNumber("LfL")};
// A graph that has grown past this since training is too large for a path network.
constexpr int kMostPathEntities = 20'000;
constexpr float kLeastLogShare = -20;
// The first relations get a feature for each of their two directions.
constexpr int kMarkedSteps = 12;

// The columns of a shortlist. The rules' come first. Stored models depend on the order.
constexpr int kNetworkColumn = rules::kJudgeFeatures, kPathColumn = kNetworkColumn + 4,
              kWalkColumn = kPathColumn + 2, kLabelColumn = kWalkColumn + kWalks.size(),
              kStepColumn = kLabelColumn + kLabelFeatures, kColumns = kStepColumn + kMarkedSteps + 1;

// Makes logits the logarithms of shares, and returns what it took off.
float Normalise(std::span<float> scores) {
  const float total = LogTotal(scores);
  if (total != kRuledOut) Scores(scores.data(), scores.size()) -= total;
  return total;
}

void RaiseByVerdict(const rules::Judge& judge, const Blend::Shortlist& list, std::span<float> scores) {
  if (list.entities.empty()) return;
  const learning::Vector judged = judge.Score(list.features);
  const float least = judged.minCoeff();
  for (int row = 0; const int32_t entity : list.entities) scores[entity] = judged[row++] - least;
}

rules::RuleSet WithAllSteps(rules::RuleSet set, int relations) {
  set.steps.resize(size_t{2} * relations);
  return set;
}

}  // namespace

rules::Judge Blend::UntrainedJudge() {
  rules::Judge judge{learning::Vector::Zero(kColumns), learning::Matrix(kColumns, 0)};
  judge.linear.head(rules::kJudgeFeatures) = 0.4 * rules::Judge::Untrained().linear;
  judge.linear[kNetworkColumn] = judge.linear[kPathColumn] = 0.4;
  for (const size_t walk : {WalkNumber("Lf"), WalkNumber("fL")}) judge.linear[kWalkColumn + walk] = 0.15;
  return judge;
}

std::vector<std::pair<std::string, int>> Blend::MemberColumns(const Members& members) {
  std::vector<std::pair<std::string, int>> columns = {{"kgtbrn", kNetworkColumn}, {"chain rules", 0}};
  if (!members.path_networks.empty()) columns.emplace_back("path network", kPathColumn);
  return columns;
}

absl::StatusOr<std::unique_ptr<const Blend>> Blend::Make(const Members& members,
                                                         std::optional<rules::Judge> judge,
                                                         const Context& context) {
  ASSIGN_OR_RETURN(auto network, members.network->WithUnseen(context.labels.subspan(context.seen)));
  return std::unique_ptr<const Blend>(new Blend(members, std::move(judge), context, std::move(network)));
}

Blend::Blend(const Members& members, std::optional<rules::Judge> judge, const Context& context,
             std::unique_ptr<const Scorer> network)
    : candidates_(context.candidates),
      network_(std::move(network)),
      reasoner_(std::make_shared<rules::FactIndex>(context.facts, context.labels.size(), context.relations),
                WithAllSteps(members.rules, context.relations)),
      labels_(members.reads_labels ? std::make_unique<LabelIndex>(context.labels, context.candidates)
                                   : nullptr),
      path_networks_(members.path_networks),
      judge_(std::move(judge)) {
  if (!path_networks_.empty() && candidates_ <= kMostPathEntities)
    path_graph_ = PathNetwork::GraphOf(facts(), labels());
}

absl::StatusOr<std::vector<float>> Blend::PathScores(const Query& query) const {
  std::vector<float> mean(path_graph_ == nullptr ? 0 : facts().entities());
  if (path_graph_ == nullptr) return mean;
  for (const PathNetwork& network : path_networks_) {
    ASSIGN_OR_RETURN(std::vector<float> scores, network.Score(*path_graph_, query));
    Scores(mean.data(), mean.size()) += Scores(scores.data(), scores.size()) / path_networks_.size();
  }
  return mean;
}

absl::StatusOr<Blend::Shortlist> Blend::ShortlistOf(const Query& query, std::span<float> scores) const {
  const rules::Step step = query.directed_relation();
  std::ranges::fill(scores.subspan(candidates_), kRuledOut);
  Normalise(scores);
  for (const int32_t known : facts().Follow(query.entity, step)) scores[known] = kRuledOut;
  // The share that the network leaves to answers that are not recorded.
  const float unrecorded = Normalise(scores);
  const auto is_open = [&](int32_t entity) { return scores[entity] != kRuledOut; };
  std::vector<int32_t> named = Best(scores, kByNetwork);
  if (named.empty()) return Shortlist{.features = learning::Matrix(0, kColumns)};
  const float best_by_network = scores[named[0]];

  ASSIGN_OR_RETURN(std::vector<float> by_paths, PathScores(query));
  if (!by_paths.empty()) {
    for (int32_t entity = 0; entity < by_paths.size(); ++entity)
      by_paths[entity] = is_open(entity) ? by_paths[entity] : kRuledOut;
    Normalise(by_paths);
    std::ranges::copy(Best(by_paths, kByPaths), std::back_inserter(named));
  }
  const auto walks = Walk(facts(), labels(), query);
  for (const size_t walk : kNamingWalks) {
    std::vector<Weighted> ends = walks[walk];
    std::erase_if(ends, [&](Weighted end) { return !is_open(end.entity); });
    KeepHeaviest(ends, kByAWalk);
    std::ranges::transform(ends, std::back_inserter(named), &Weighted::entity);
  }
  thread_local std::vector<float> by_rules;
  const Shortlist ruled = reasoner_.Consider(query, by_rules, named);
  const learning::Vector first_look = reasoner_.rules().judge.Score(ruled.features);
  for (const int32_t row : Best({first_look.data(), ruled.entities.size()}, kByRules,
                                [&](int32_t one) { return is_open(ruled.entities[one]); }))
    named.push_back(ruled.entities[row]);
  absl::flat_hash_map<int32_t, int> rows;
  Shortlist list;
  for (const int32_t entity : named) {
    if (rows.try_emplace(entity, rows.size()).second) list.entities.push_back(entity);
  }

  learning::Matrix& x = list.features = learning::Matrix::Zero(rows.size(), kColumns);
  for (size_t i = 0; i < ruled.entities.size(); ++i) {
    if (const auto row = rows.find(ruled.entities[i]); row != rows.end())
      x.row(row->second).head(rules::kJudgeFeatures) = ruled.features.row(i);
  }
  for (size_t walk = 0; walk < walks.size(); ++walk) {
    for (const auto& [entity, weight] : walks[walk]) {
      if (const auto row = rows.find(entity); row != rows.end()) x(row->second, kWalkColumn + walk) = weight;
    }
  }
  auto weights = x.middleCols(kWalkColumn, kWalks.size()).array();
  weights = (1 + 30 * weights).log();
  if (labels_ != nullptr)
    x.middleCols(kLabelColumn, kLabelFeatures) =
        LabelEvidence(facts(), *labels_, query, walks[WalkNumber("Lf")], list.entities);
  for (int row = 0; const int32_t entity : list.entities) {
    x(row, kNetworkColumn) = std::max(scores[entity], kLeastLogShare);
    x(row, kNetworkColumn + 1) = std::log1p(std::min<float>(row, kByNetwork));
    if (!by_paths.empty()) x(row, kPathColumn) = std::max(by_paths[entity], kLeastLogShare);
    x(row++, kColumns - 1) = std::log1p(facts().Follow(entity, step).size());
  }
  x.col(kNetworkColumn + 2).setConstant(best_by_network);
  x.col(kNetworkColumn + 3).setConstant(std::max(unrecorded, kLeastLogShare));
  x.col(kPathColumn + 1).setConstant(x.col(kPathColumn).maxCoeff());
  if (step < kMarkedSteps) x.col(kStepColumn + step).setOnes();
  Scores(scores.data(), scores.size()) -= 1;
  return list;
}

absl::Status Blend::Consider(std::span<const Query> queries, Visitor visit) const {
  // Enough for the network's matrix product to pay.
  constexpr size_t kBatch = 32;
  return learning::InBatches(
      queries.size(), kBatch, [&](size_t first, size_t count) -> absl::StatusOr<learning::Task> {
        std::vector<std::vector<float>> scores;
        RETURN_IF_ERROR(
            network_->ScoreEntities(queries.subspan(first, count), [&](size_t, std::span<float> row) {
              scores.emplace_back(row.begin(), row.end());
              return absl::OkStatus();
            }));
        std::vector<Shortlist> lists(count);
        for (size_t i = 0; i < count; ++i) {
          ASSIGN_OR_RETURN(lists[i], ShortlistOf(queries[first + i], scores[i]));
          if (judge_) RaiseByVerdict(*judge_, lists[i], scores[i]);
        }
        return [visit, first, lists = std::move(lists), scores = std::move(scores)]() mutable {
          for (size_t i = 0; i < lists.size(); ++i) RETURN_IF_ERROR(visit(first + i, lists[i], scores[i]));
          return absl::OkStatus();
        };
      });
}

absl::Status Blend::ScoreEntities(std::span<const Query> queries, Reader read) const {
  if (!judge_) return network_->ScoreEntities(queries, read);
  return Consider(queries, [&](size_t position, const Shortlist&, std::span<float> scores) {
    return read(position, scores);
  });
}

}  // namespace tundish::link_prediction::blend
