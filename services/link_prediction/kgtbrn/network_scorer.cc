#include "services/link_prediction/kgtbrn/network_scorer.h"

#include <numeric>

#include "common/base/status.h"
#include "common/neural/runtime.h"
#include "services/link_prediction/kgtbrn/complex_score.h"
#include "services/link_prediction/kgtbrn/label_embedding.h"
#include "services/link_prediction/kgtbrn/tensors.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

// The branches cost 2,048 features a candidate, so they see only this many.
constexpr int64_t kShortlist = 64;
constexpr size_t kQueriesAtOnce = 64;

// Gives `read` each row of what `score` makes of the queries, a few at a time.
template <typename Item, typename Score>
absl::Status ReadRows(std::span<const Item> items, Score score, Scorer::Reader read) {
  return neural::Infer([&]() -> absl::Status {
    for (size_t first = 0; first < items.size(); first += kQueriesAtOnce) {
      const torch::Tensor scores =
          score(items.subspan(first, std::min(kQueriesAtOnce, items.size() - first)));
      const size_t width = scores.size(1);
      for (int64_t row = 0; row < scores.size(0); ++row)
        RETURN_IF_ERROR(read(first + row, {scores.data_ptr<float>() + row * width, width}));
    }
    return absl::OkStatus();
  });
}

// The row of `table` that `row_of` names for each item.
template <typename Item, typename RowOf>
torch::Tensor RowsFor(const torch::Tensor& table, std::span<const Item> items, RowOf row_of) {
  std::vector<int64_t> rows;
  std::ranges::transform(items, std::back_inserter(rows), row_of);
  return table.index_select(0, Indices(rows));
}

}  // namespace

torch::Tensor NetworkScorer::Scores(std::span<const Query> queries) const {
  const torch::Tensor given = RowsFor(embeddings_.entities, queries, &Query::entity);
  const torch::Tensor relations = RowsFor(embeddings_.relations, queries, &Query::directed_relation);
  const torch::Tensor probes = AnswerProbe(given, relations);
  // A matrix product first copies the entities into its own layout, which one query does not repay.
  torch::Tensor scores = queries.size() == 1 ? embeddings_.entities.mv(probes[0]).unsqueeze(0)
                                             : probes.mm(embeddings_.entities.t());
  auto cells = scores.accessor<float, 2>();
  for (size_t i = 0; i < queries.size(); ++i) {
    if (!facts_->types[queries[i].relation].has_loops) cells[i][queries[i].entity] = kRuledOut;
  }
  if (branches_) Rerank(queries, given, relations, scores);
  return scores;
}

void NetworkScorer::Rerank(std::span<const Query> queries, const torch::Tensor& given,
                           const torch::Tensor& relations, const torch::Tensor& scores) const {
  const torch::Tensor open = scores.clone();
  auto cells = open.accessor<float, 2>();
  std::vector<int64_t> many_answers;
  for (size_t i = 0; i < queries.size(); ++i) {
    for (const int32_t known : facts_->answers.AnswersTo(queries[i])) cells[i][known] = kRuledOut;
    many_answers.push_back(facts_->types[queries[i].relation].HasManyAnswers(queries[i]));
  }
  const torch::Tensor shortlist = std::get<1>(open.topk(std::min(kShortlist, scores.size(1)), 1));
  const torch::Tensor added =
      branches_->Score(given, relations, torch::embedding(embeddings_.entities, shortlist),
                       Indices(many_answers).to(torch::kBool));
  // Counted from the least, so that the shortlist stays above all that it left out.
  scores.scatter_add_(1, shortlist, added - added.amin(1, true));
}

absl::Status NetworkScorer::ScoreEntities(std::span<const Query> queries, Reader read) const {
  return ReadRows(queries, [this](std::span<const Query> some) { return Scores(some); }, read);
}

absl::Status NetworkScorer::ScoreRelations(std::span<const EntityPair> pairs, Reader read) const {
  const auto score = [this](std::span<const EntityPair> some) {
    const torch::Tensor heads = RowsFor(embeddings_.entities, some, &EntityPair::head);
    const torch::Tensor tails = RowsFor(embeddings_.entities, some, &EntityPair::tail);
    // A row holds a relation and then its inverse, and each has its say.
    const torch::Tensor both_ways = embeddings_.relations.view({-1, 2 * heads.size(1)});
    return torch::cat({RelationProbe(heads, tails), RelationProbe(tails, heads)}, 1).mm(both_ways.t()) / 2 +
           embeddings_.relation_priors;
  };
  return ReadRows(pairs, score, read);
}

absl::StatusOr<std::unique_ptr<Scorer>> NetworkScorer::WithUnseen(std::span<const std::string> labels) const {
  Embeddings more = embeddings_;
  RETURN_IF_ERROR(neural::Infer([&] {
    if (labels.empty()) return absl::OkStatus();
    std::vector<int64_t> all(labels.size());
    std::iota(all.begin(), all.end(), 0);
    const LabelBags bags(labels, std::span(more.buckets.data_ptr<int64_t>(), more.buckets.numel()));
    more.entities = torch::cat({more.entities, bags.Embed(more.grams, all)});
    return absl::OkStatus();
  }));
  return std::make_unique<NetworkScorer>(std::move(more), branches_, facts_);
}

absl::StatusOr<std::string> NetworkScorer::Save() const {
  neural::NamedTensors tensors = branches_ ? branches_->ToTensors() : neural::NamedTensors();
  tensors.insert({{"entities", embeddings_.entities},
                  {"relations", embeddings_.relations},
                  {"relation_priors", embeddings_.relation_priors},
                  {"buckets", embeddings_.buckets},
                  {"grams", embeddings_.grams}});
  return neural::SaveTensors(tensors);
}

absl::StatusOr<std::unique_ptr<NetworkScorer>> NetworkScorer::Load(std::string_view bytes,
                                                                   const LinkData& data) {
  ASSIGN_OR_RETURN(const neural::NamedTensors tensors, neural::LoadTensors(bytes));
  Embeddings embeddings;
  ASSIGN_OR_RETURN(embeddings.entities, neural::RequireTensor(tensors, "entities", {data.seen, -1}));
  const int64_t width = embeddings.entities.size(1);
  ASSIGN_OR_RETURN(embeddings.relations,
                   neural::RequireTensor(tensors, "relations", {2 * data.relations.size(), width}));
  ASSIGN_OR_RETURN(embeddings.relation_priors,
                   neural::RequireTensor(tensors, "relation_priors", {data.relations.size()}));
  ASSIGN_OR_RETURN(embeddings.buckets, neural::RequireTensor(tensors, "buckets", {-1}, torch::kInt64));
  ASSIGN_OR_RETURN(embeddings.grams,
                   neural::RequireTensor(tensors, "grams", {embeddings.buckets.size(0), width}));
  std::optional<Branches> branches;
  if (tensors.contains("filters")) {
    ASSIGN_OR_RETURN(branches, Branches::FromTensors(tensors, width));
  }
  return std::make_unique<NetworkScorer>(std::move(embeddings), std::move(branches),
                                         std::make_shared<TrainingFacts>(data));
}

}  // namespace tundish::link_prediction::kgtbrn
