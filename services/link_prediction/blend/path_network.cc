#include "services/link_prediction/blend/path_network.h"

#include <absl/time/clock.h>
#include <torch/optim.h>

#include <random>

#include "common/base/status.h"
#include "common/neural/runtime.h"
#include "common/neural/tensor_storage.h"
#include "common/neural/training_loop.h"
#include "services/link_prediction/kgtbrn/tensors.h"

namespace tundish::link_prediction::blend {
namespace {

using kgtbrn::Indices;
using torch::Tensor;

constexpr int64_t kWidth = 32, kLayers = 3;
// An entity has edges to its nearest labels, whose cosines fall into bands that act as relations.
constexpr size_t kLabelEdges = 8;
constexpr std::array kBands = {0.2F, 0.35F, 0.55F};
constexpr size_t kBatchQueries = 8, kMostEpochQueries = 2'000;
constexpr int kEpochs = 2;
constexpr double kRate = 0.01;
constexpr float kNoScore = -1e4;

struct Edge {
  int64_t receiver, kind, sender;
  float weight;

  auto operator<=>(const Edge&) const = default;
};

}  // namespace

// The edges of one kind into one entity form a bundle, whose senders are summed before the kind is applied.
struct PathNetwork::Graph {
  Graph(std::vector<Edge> all, int64_t entity_count, torch::Device device)
      : edges(std::move(all)), entities(entity_count) {
    std::ranges::sort(edges);
    std::vector<int64_t> from, firsts, to, of_kind;
    std::vector<float> strengths;
    for (const Edge& edge : edges) {
      if (to.empty() || to.back() != edge.receiver || of_kind.back() != edge.kind) {
        firsts.push_back(from.size());
        to.push_back(edge.receiver);
        of_kind.push_back(edge.kind);
      }
      from.push_back(edge.sender);
      strengths.push_back(edge.weight);
    }
    senders = Indices(from, device);
    starts = Indices(firsts, device);
    receivers = Indices(to, device);
    kinds = Indices(of_kind, device);
    weights = torch::tensor(strengths).to(device);
  }

  // The place of a fact's edge.
  int64_t Find(const Query& query, int32_t answer) const {
    return std::ranges::lower_bound(edges, Edge{answer, query.directed_relation(), query.entity, 0}) -
           edges.begin();
  }

  std::vector<Edge> edges;
  int64_t entities;
  // [edges] and [bundles].
  Tensor senders, weights;
  Tensor starts, receivers, kinds;
};

struct PathNetwork::Parameters {
  struct Part {
    std::string name;
    Tensor Parameters::* member;
    std::vector<int64_t> shape;
    double deviation;
  };

  static std::vector<Part> Parts(int64_t steps) {
    const int64_t kinds = steps + kBands.size();
    const double unit = 1 / std::sqrt(kWidth);
    return {{"starts", &Parameters::starts, {steps, kWidth}, 1},
            {"rest", &Parameters::rest, {steps, kWidth}, 0.05},
            {"kinds", &Parameters::kinds, {kLayers, kinds, kWidth}, 0.5},
            {"asked", &Parameters::asked, {kLayers, steps, kinds, kWidth}, 0.1},
            {"own", &Parameters::own, {kLayers, kWidth, kWidth}, unit},
            {"heard", &Parameters::heard, {kLayers, kWidth, kWidth}, unit},
            {"bias", &Parameters::bias, {kLayers, kWidth}, 0.1},
            {"output", &Parameters::output, {steps, kWidth}, 0.1}};
  }

  // [entities, queries]. The queries have one step. `weights` are the edges'.
  Tensor Scores(const Graph& graph, const Tensor& weights, rules::Step step, const Tensor& given) const {
    const int64_t queries = given.size(0);
    const Tensor cells = given * queries + torch::arange(queries, given.options());
    Tensor state = rest[step]
                       .expand({graph.entities * queries, kWidth})
                       .index_add(0, cells, starts[step].expand({queries, kWidth}));
    for (int64_t layer = 0; layer < kLayers; ++layer) {
      const Tensor by_entity = state.view({graph.entities, -1});
      const Tensor bundles =
          std::get<0>(torch::embedding_bag(by_entity, graph.senders, graph.starts, false, 0, false, weights));
      const Tensor factors = (kinds[layer] + asked[layer][step]).index_select(0, graph.kinds).unsqueeze(1);
      const Tensor messages = torch::zeros_like(by_entity).index_add_(
          0, graph.receivers, (bundles.view({-1, queries, kWidth}) * factors).flatten(1));
      const Tensor mixed =
          torch::addmm(bias[layer], state, own[layer]).addmm_(messages.view({-1, kWidth}), heard[layer]);
      state = state + torch::layer_norm(mixed, {kWidth}).relu();
    }
    return state.mv(output[step]).view({graph.entities, queries});
  }

  // By the query's step: what its entity starts with, what all do, and the output's weights.
  Tensor starts, rest, output;
  // By layer. An edge multiplies a message by its kind's vector plus that of its kind under the query's step.
  Tensor kinds, asked, own, heard, bias;
};

std::shared_ptr<const PathNetwork::Graph> PathNetwork::GraphOf(const rules::FactIndex& facts,
                                                               const LabelIndex* labels) {
  std::vector<Edge> edges;
  for (int32_t entity = 0; entity < facts.entities(); ++entity) {
    for (const rules::FactIndex::Fan& fan : facts.FansOf(entity)) {
      for (const int32_t end : facts.EndsOf(fan)) edges.push_back({end, fan.step, entity, 1});
    }
    if (labels == nullptr) continue;
    for (const auto& [other, cosine] : labels->Nearest(entity) | std::views::take(kLabelEdges)) {
      const int64_t band = std::ranges::upper_bound(kBands, cosine) - kBands.begin() - 1;
      if (band >= 0) edges.push_back({other, facts.steps() + band, entity, cosine});
    }
  }
  return std::make_shared<Graph>(std::move(edges), facts.entities(), torch::kCPU);
}

absl::StatusOr<PathNetwork> PathNetwork::Train(const rules::FactIndex& facts, const LabelIndex* labels,
                                               std::span<const Triple> taught, const kgtbrn::Run& run) {
  const auto network = std::make_shared<Parameters>();
  const std::vector<Parameters::Part> parts = Parameters::Parts(facts.steps());
  RETURN_IF_ERROR(neural::Train(run.seed, [&]() -> absl::Status {
    const torch::Device device(run.device);
    const Graph graph(GraphOf(facts, labels)->edges, facts.entities(), device);
    neural::Stage stage{.name = "path network",
                        .max_epochs = kEpochs,
                        .deadline = run.deadline,
                        .checkpoints = run.checkpoints};
    for (const auto& part : parts)
      stage.parameters.push_back((*network).*part.member =
                                     kgtbrn::RandomParameter(part.shape, part.deviation, device));
    torch::optim::Adam adam(stage.parameters, kRate);

    const auto learn = [&](std::span<const Triple> batch, bool heads) {
      std::vector<int64_t> given, answers, hidden, not_wrong;
      for (const Triple& fact : batch) {
        const Query query = fact.Ask(heads);
        for (const int32_t known : facts.Follow(query.entity, query.directed_relation())) {
          if (known != fact.Answer(heads)) not_wrong.push_back(given.size() * graph.entities + known);
        }
        if (fact.head != fact.tail) not_wrong.push_back(given.size() * graph.entities + query.entity);
        given.push_back(query.entity);
        answers.push_back(fact.Answer(heads));
        for (const bool end : {false, true}) hidden.push_back(graph.Find(fact.Ask(end), fact.Answer(end)));
      }
      const Tensor scores = network->Scores(graph, graph.weights.index_fill(0, Indices(hidden, device), 0),
                                            batch[0].Ask(heads).directed_relation(), Indices(given, device));
      const Tensor open =
          scores.t().flatten().index_fill(0, Indices(not_wrong, device), kNoScore).view({-1, graph.entities});
      const Tensor loss = torch::cross_entropy_loss(open, Indices(answers, device), {}, at::Reduction::Sum) /
                          static_cast<double>(kBatchQueries);
      adam.zero_grad();
      loss.backward();
      adam.step();
      return loss.item<double>();
    };

    std::mt19937_64 random(run.seed);
    int epoch = 0;
    stage.run_epoch = [&] {
      std::vector<Triple> lessons = Sample({taught.begin(), taught.end()}, kMostEpochQueries / 2, random());
      std::ranges::shuffle(lessons, random);
      std::ranges::stable_sort(lessons, {}, &Triple::relation);
      std::vector<std::pair<std::span<const Triple>, bool>> batches;
      for (auto first = lessons.begin(), end = first; first != lessons.end(); first = end) {
        while (end != lessons.end() && end - first < kBatchQueries && end->relation == first->relation) ++end;
        for (const bool heads : {false, true}) batches.emplace_back(std::span(first, end), heads);
      }
      std::ranges::shuffle(batches, random);
      double sum = 0;
      size_t done = 0;
      for (; done < batches.size() && absl::Now() < run.deadline; ++done) {
        adam.param_groups()[0].options().set_lr(kRate *
                                                (1 - (epoch + 1.0 * done / batches.size()) / kEpochs));
        sum += learn(batches[done].first, batches[done].second);
      }
      ++epoch;
      return sum / std::max<size_t>(done, 1);
    };
    RETURN_IF_ERROR(neural::RunStage(stage, [&](const neural::EpochReport& report) {
                      if (run.observe) run.observe(report, 1.0 * report.epoch / kEpochs);
                    }).status());
    for (const auto& part : parts) (*network).*part.member = ((*network).*part.member).detach().cpu();
    return absl::OkStatus();
  }));
  return PathNetwork(network);
}

absl::StatusOr<PathNetwork> PathNetwork::Load(std::string_view bytes, int relations) {
  ASSIGN_OR_RETURN(const neural::NamedTensors tensors, neural::LoadTensors(bytes));
  const auto network = std::make_shared<Parameters>();
  for (const auto& part : Parameters::Parts(int64_t{2} * relations)) {
    ASSIGN_OR_RETURN((*network).*part.member, neural::RequireTensor(tensors, part.name, part.shape));
  }
  return PathNetwork(network);
}

absl::StatusOr<std::string> PathNetwork::Save() const {
  neural::NamedTensors tensors;
  for (const auto& part : Parameters::Parts(parameters_->starts.size(0)))
    tensors.emplace(part.name, (*parameters_).*part.member);
  return neural::SaveTensors(tensors);
}

absl::StatusOr<std::vector<float>> PathNetwork::Score(const Graph& graph, const Query& query) const {
  std::vector<float> scores;
  RETURN_IF_ERROR(neural::Infer([&] {
    const Tensor all = parameters_->Scores(graph, graph.weights, query.directed_relation(),
                                           Indices(std::array<int64_t, 1>{query.entity}));
    scores.assign(all.data_ptr<float>(), all.data_ptr<float>() + graph.entities);
    return absl::OkStatus();
  }));
  return scores;
}

}  // namespace tundish::link_prediction::blend
