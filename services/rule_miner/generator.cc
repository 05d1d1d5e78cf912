#include "services/rule_miner/generator.h"

#include <torch/optim.h>

#include <random>

#include "common/base/status.h"
#include "common/neural/runtime.h"

namespace tundish::rule_miner {
namespace {

using torch::Tensor;
using torch::indexing::Slice;

constexpr int64_t kWidth = 64;
constexpr int kBatch = 128;
constexpr int kEpochs = 6, kLeastSteps = 100, kMostSteps = 1'000;
constexpr double kRate = 0.01;

// A word is a step, or the end of the rule, which follows the steps. As an input, that word is the rule's
// start.
class Gru {
 public:
  // Its own random numbers, since several pools may train at once.
  Gru(int relations, std::mt19937& random) : end_(2 * relations) {
    const auto make = [&](int64_t rows, int64_t columns, double deviation) {
      std::vector<float> values(rows * columns);
      std::normal_distribution<float> normal(0, 1);
      for (float& value : values) value = deviation * normal(random);
      return parameters_.emplace_back(torch::tensor(values).view({rows, columns}).detach().requires_grad_());
    };
    const double deviation = 1 / std::sqrt(kWidth);
    embeddings_ = make(end_ + 1, kWidth, 0.5);
    for (const auto& [layer, inputs, outputs] :
         {std::tuple(&start_, kWidth, kWidth), std::tuple(&input_, 2 * kWidth, kWidth),
          std::tuple(&from_input_, kWidth, 3 * kWidth), std::tuple(&from_state_, kWidth, 3 * kWidth),
          std::tuple(&output_, kWidth, end_ + 1)})
      *layer = {make(outputs, inputs, deviation), make(1, outputs, 0)};
  }

  int64_t end() const { return end_; }
  const std::vector<Tensor>& parameters() const { return parameters_; }

  // `heads` and `words` are [rules]; a state is [rules, width].
  Tensor Start(const Tensor& heads) const { return start_(embeddings_.index_select(0, 2 * heads)); }
  Tensor Advance(const Tensor& state, const Tensor& heads, const Tensor& words) const {
    const Tensor both =
        torch::cat({embeddings_.index_select(0, 2 * heads), embeddings_.index_select(0, words)}, 1);
    return torch::gru_cell(input_(both), state, from_input_.weight, from_state_.weight, from_input_.bias[0],
                           from_state_.bias[0]);
  }
  // [rules, words]
  Tensor LogProbabilities(const Tensor& state) const { return output_(state).log_softmax(1); }

 private:
  struct Linear {
    Tensor operator()(const Tensor& x) const { return torch::addmm(bias, x, weight.t()); }

    Tensor weight, bias;
  };

  const int64_t end_;
  std::vector<Tensor> parameters_;
  Tensor embeddings_;
  Linear start_, input_, from_input_, from_state_, output_;
};

// The mean negative log-likelihood.
Tensor Loss(const Gru& gru, std::span<const v1::ChainRule* const> batch) {
  constexpr int64_t kNothing = -1;
  std::vector<int64_t> heads;
  int longest = 0;
  for (const v1::ChainRule* const rule : batch) {
    heads.push_back(rule->head());
    longest = std::max(longest, rule->body_size());
  }
  const Tensor head = torch::tensor(heads);
  Tensor state = gru.Start(head), words = torch::full_like(head, gru.end()), loss = torch::zeros({});
  for (int place = 0; place <= longest; ++place) {
    std::vector<int64_t> next;
    for (const v1::ChainRule* const rule : batch)
      next.push_back(place < rule->body_size()    ? rule->body(place)
                     : place == rule->body_size() ? gru.end()
                                                  : kNothing);
    state = gru.Advance(state, head, words.clamp_min(0));
    words = torch::tensor(next);
    loss = loss + torch::nll_loss(gru.LogProbabilities(state), words, {}, at::Reduction::Sum, kNothing);
  }
  return loss / static_cast<double>(batch.size());
}

absl::Status Learn(const Gru& gru, std::span<const v1::ChainRule> rules, std::mt19937& random,
                   absl::FunctionRef<absl::Status()> go_on) {
  std::vector<double> shares;
  std::ranges::transform(rules, std::back_inserter(shares), &v1::ChainRule::share);
  std::discrete_distribution<size_t> draw(shares.begin(), shares.end());
  torch::optim::Adam adam(gru.parameters(), torch::optim::AdamOptions(kRate));
  const int steps = std::clamp<int>(kEpochs * rules.size() / kBatch, kLeastSteps, kMostSteps);
  std::vector<const v1::ChainRule*> batch(kBatch);
  for (int step = 0; step < steps; ++step) {
    RETURN_IF_ERROR(go_on());
    for (const v1::ChainRule*& rule : batch) rule = &rules[draw(random)];
    adam.param_groups()[0].options().set_lr(kRate * std::min(1.0, 3.0 * (steps - step) / steps));
    adam.zero_grad();
    Loss(gru, batch).backward();
    adam.step();
  }
  return absl::OkStatus();
}

// Beam search. A body is as likely as its beginning at most, so a beginning that is less likely than enough
// whole bodies is dropped.
std::vector<v1::ChainRule> Search(const Gru& gru, int head, const Wanted& wanted) {
  const torch::NoGradGuard no_gradients;
  const int64_t steps = 2 * wanted.relations;
  std::vector<v1::ChainRule> whole, beam(1);
  beam[0].set_head(head);
  Tensor words = torch::tensor({gru.end()}), state = gru.Start(torch::tensor({int64_t{head}})),
         so_far = torch::zeros({1, 1});
  for (int length = 0; !beam.empty(); ++length) {
    state = gru.Advance(state, torch::full_like(words, head), words);
    const Tensor logs = gru.LogProbabilities(state) + so_far;
    const auto log_of = logs.accessor<float, 2>();
    for (size_t i = 0; i < beam.size() && length > 0; ++i) {
      if (length > 1 || beam[i].body(0) != 2 * head)
        whole.emplace_back(beam[i]).set_log_prior(log_of[i][gru.end()]);
    }
    std::ranges::stable_sort(whole, std::greater(), &v1::ChainRule::log_prior);
    whole.resize(std::min<size_t>(whole.size(), wanted.count));
    if (length == wanted.max_length) break;

    const Tensor longer = logs.index({Slice(), Slice(0, steps)}).flatten();
    const int64_t worthwhile = whole.size() < wanted.count
                                   ? longer.size(0)
                                   : (longer > whole.back().log_prior()).sum().item<int64_t>();
    const auto [best, places] = longer.topk(std::min<int64_t>(worthwhile, wanted.count + 1));
    std::vector<v1::ChainRule> next;
    for (const int64_t place : std::span(places.data_ptr<int64_t>(), places.size(0)))
      next.emplace_back(beam[place / steps]).add_body(place % steps);
    beam = std::move(next);
    state = state.index_select(0, places.div(steps, "floor"));
    words = places.remainder(steps);
    so_far = best.unsqueeze(1);
  }
  return whole;
}

}  // namespace

absl::StatusOr<std::vector<v1::ChainRule>> LearnAndPropose(std::span<const v1::ChainRule> rules,
                                                           int relations, const Wanted& wanted,
                                                           absl::FunctionRef<absl::Status()> go_on) {
  std::vector<v1::ChainRule> proposals;
  if (rules.empty()) return proposals;
  RETURN_IF_ERROR(neural::Train(wanted.seed, [&]() -> absl::Status {
    std::mt19937 random(wanted.seed);
    const Gru gru(relations, random);
    RETURN_IF_ERROR(Learn(gru, rules, random, go_on));
    for (const int head : wanted.heads) {
      RETURN_IF_ERROR(go_on());
      std::ranges::move(Search(gru, head, wanted), std::back_inserter(proposals));
    }
    return absl::OkStatus();
  }));
  return proposals;
}

}  // namespace tundish::rule_miner
