#include "services/link_prediction/kgtbrn/network_scorer.h"

#include <numeric>

#include "common/base/status.h"
#include "common/neural/runtime.h"
#include "services/link_prediction/kgtbrn/complex_score.h"
#include "services/link_prediction/kgtbrn/label_embedding.h"
#include "services/link_prediction/kgtbrn/tensors.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

constexpr int64_t kRivals = 1'024;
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
  for (int64_t i = 0; i < std::ssize(queries); ++i) {
    if (branches_)
      scores[i].add_(
          branches_->ScoreAll(given[i], relations[i], projected_, facts_->HasManyAnswers(queries[i]))
              .slice(0, 0, scores.size(1)));
    if (!facts_->types[queries[i].relation].has_loops) cells[i][queries[i].entity] = kRuledOut;
  }
  return scores;
}

absl::StatusOr<std::vector<float>> NetworkScorer::Shares(std::span<const Triple> triples) const {
  const torch::Tensor& entities = embeddings_.entities;
  const torch::Tensor rivals =
      entities.slice(0, 0, entities.size(0), (entities.size(0) + kRivals - 1) / kRivals).contiguous();
  const auto share = [&](std::span<const Triple> some) {
    torch::Tensor logs = torch::zeros({std::ssize(some), 1});
    for (const bool head : {false, true}) {
      const torch::Tensor probes =
          AnswerProbe(RowsFor(entities, some, [&](const Triple& t) { return t.Answer(!head); }),
                      RowsFor(embeddings_.relations, some,
                              [&](const Triple& t) { return t.Ask(head).directed_relation(); }));
      const torch::Tensor own =
          (probes * RowsFor(entities, some, [&](const Triple& t) { return t.Answer(head); })).sum(1, true);
      logs += torch::log_sigmoid(own - probes.mm(rivals.t()).logsumexp(1, true));
    }
    return (logs / 2).exp();
  };
  std::vector<float> shares;
  RETURN_IF_ERROR(ReadRows(triples, share, [&](size_t, std::span<float> one) {
    return shares.push_back(one[0]), absl::OkStatus();
  }));
  return shares;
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
  if (labels.empty()) return std::make_unique<NetworkScorer>(*this);
  std::unique_ptr<Scorer> scorer;
  RETURN_IF_ERROR(neural::Infer([&] {
    Embeddings more = embeddings_;
    std::vector<int64_t> all(labels.size());
    std::iota(all.begin(), all.end(), 0);
    const LabelBags bags(labels, std::span(more.buckets.data_ptr<int64_t>(), more.buckets.numel()));
    more.entities = torch::cat({more.entities, bags.Embed(more.grams, all)});
    scorer = std::make_unique<NetworkScorer>(std::move(more), branches_, facts_);
    return absl::OkStatus();
  }));
  return scorer;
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
