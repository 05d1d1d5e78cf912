#include "services/diagnosis/inference/belief_propagation.h"

#include <algorithm>
#include <cmath>

#include "services/diagnosis/inference/junction_tree.h"

namespace tundish::diagnosis {
namespace {

constexpr int kMostSweeps = 60;
constexpr double kSettled = 1e-5;
// Two causes that explain each other away would otherwise take turns for ever.
constexpr int kUndampedSweeps = 4;
constexpr double kDamping = 0.3;
// A message is divided out of a belief, so none of it may be 0.
constexpr double kLeastMessage = 1e-30;

// The messages of one run, and the beliefs that they multiply to.
class Run {
 public:
  Run(const FactorGraph& graph, std::span<const int> evidence) : graph_(graph), beliefs_(graph.states) {
    for (size_t v = 0; v < graph.states.size(); ++v) {
      for (int state = 0; state < graph.states[v]; ++state)
        beliefs_.Of(v)[state] = evidence[v] == kUnobserved || evidence[v] == state ? 1 : 0;
    }
    for (const Factor& factor : graph.factors) {
      starts_.push_back(sent_.size());
      for (const int v : factor.variables) sent_.resize(sent_.size() + graph.states[v], 1);
    }
  }

  // Sends a factor's messages again. Returns the most that one of them moved, or nothing if the evidence
  // rules out all of the factor.
  std::optional<double> Update(int index, double damping) {
    const Factor& factor = graph_.factors[index];
    double* const sent = &sent_[starts_[index]];
    offsets_.clear();
    received_.clear();
    for (const int v : factor.variables) {
      offsets_.push_back(received_.size());
      for (const double belief : beliefs_.Of(v)) received_.push_back(belief / sent[received_.size()]);
      Normalise(std::span(received_).subspan(offsets_.back()));
    }
    offsets_.push_back(received_.size());
    SumOut(factor);
    double moved = 0;
    for (size_t k = 0; k < factor.variables.size(); ++k) {
      const std::span<double> belief = beliefs_.Of(factor.variables[k]);
      if (!Normalise({&fresh_[offsets_[k]], belief.size()})) return std::nullopt;
      double support = 0;
      for (size_t state = 0, i = offsets_[k]; state < belief.size(); ++state, ++i) {
        const double message = std::max(kLeastMessage, (1 - damping) * fresh_[i] + damping * sent[i]);
        support += received_[i] * fresh_[i];
        moved = std::max(moved, std::abs(message - std::exchange(sent[i], message)));
        belief[state] = received_[i] * message;
      }
      if (support == 0) return std::nullopt;
      Normalise(belief);
    }
    return moved;
  }

  Marginals TakeBeliefs() && {
    for (size_t v = 0; v < graph_.states.size(); ++v) Normalise(beliefs_.Of(v));
    return std::move(beliefs_);
  }

 private:
  // For each variable, the factor times what all the others sent, summed over those others.
  void SumOut(const Factor& factor) {
    const int arity = factor.variables.size();
    fresh_.assign(received_.size(), 0);
    at_.assign(offsets_.begin(), offsets_.end() - 1);
    before_.resize(arity);
    for (double product : factor.values) {
      if (product > 0) {
        for (int k = 0; k < arity; ++k) before_[k] = std::exchange(product, product * received_[at_[k]]);
        double after = 1;
        for (int k = arity - 1; k >= 0; after *= received_[at_[k--]]) fresh_[at_[k]] += before_[k] * after;
      }
      for (int k = arity - 1; k >= 0 && ++at_[k] == offsets_[k + 1]; --k) at_[k] = offsets_[k];
    }
  }

  const FactorGraph& graph_;
  Marginals beliefs_;
  // By factor, then by its variable, then by state.
  std::vector<double> sent_;
  std::vector<size_t> starts_;
  // Of the factor in hand.
  std::vector<int> offsets_, at_;
  std::vector<double> received_, fresh_, before_;
};

class BeliefPropagation final : public Inference {
 public:
  explicit BeliefPropagation(FactorGraph graph) : graph_(std::move(graph)) {}

  std::optional<Marginals> Infer(std::span<const int> evidence) const override {
    Run run(graph_, evidence);
    const int count = graph_.factors.size();
    double moved = INFINITY;
    for (int sweep = 0; sweep < kMostSweeps && moved > kSettled; ++sweep) {
      moved = 0;
      for (int i = 0; i < count; ++i) {
        const std::optional<double> step =
            run.Update(sweep % 2 == 0 ? i : count - 1 - i, sweep < kUndampedSweeps ? 0 : kDamping);
        if (!step) return std::nullopt;
        moved = std::max(moved, *step);
      }
    }
    return std::move(run).TakeBeliefs();
  }

  bool exact() const override { return false; }

 private:
  const FactorGraph graph_;
};

}  // namespace

std::unique_ptr<const Inference> PropagateBeliefs(FactorGraph graph) {
  return std::make_unique<BeliefPropagation>(std::move(graph));
}

std::unique_ptr<const Inference> BestInference(FactorGraph graph, int64_t most_cells) {
  std::unique_ptr<const Inference> tree = CompileJunctionTree(graph, most_cells);
  return tree != nullptr ? std::move(tree) : PropagateBeliefs(std::move(graph));
}

}  // namespace tundish::diagnosis
