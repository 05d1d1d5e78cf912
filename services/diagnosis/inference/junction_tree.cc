#include "services/diagnosis/inference/junction_tree.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "services/diagnosis/inference/elimination.h"

namespace tundish::diagnosis {
namespace {

// A table over some variables, somewhere in the one array of cells.
struct Cells {
  Variables variables;
  size_t start = 0;
  size_t size = 1;
};

// Its separator's variables come last, so a message to its parent is a sum of whole runs of cells.
struct Clique {
  Cells own;
  Cells separator;
  int parent = -1;
  // For each of the parent's cells, its cell in the separator.
  std::vector<uint32_t> from_parent;
};

// Where a variable is read or set: in the smallest table that has it. Its state changes every `stride` cells.
struct Home {
  size_t start = 0;
  size_t size = SIZE_MAX;
  size_t stride = 1;
};

size_t StrideOf(int variable, const Variables& among, std::span<const int> states) {
  size_t stride = 1;
  for (const int other : among | std::views::reverse) {
    if (other == variable) return stride;
    stride *= states[other];
  }
  return 0;
}

// For each cell of `whole`, the cell of a table over `part` of its variables that agrees with it.
std::vector<uint32_t> Projection(const Cells& whole, const Variables& part, std::span<const int> states) {
  std::vector<uint32_t> cells(whole.size);
  size_t done = 1;
  for (const int variable : whole.variables | std::views::reverse) {
    const uint32_t stride = StrideOf(variable, part, states);
    for (size_t i = done; i < done * states[variable]; ++i) cells[i] = cells[i - done] + stride;
    done *= states[variable];
  }
  return cells;
}

// Each after its parent. `clique_of` gets the clique in which each step's table lies.
std::vector<Clique> CliquesOf(const std::vector<Elimination>& order, std::span<const int> step_of,
                              std::vector<int>& clique_of) {
  // From the root down: a step joins the clique of its first neighbour to go if it has all of that clique's
  // variables as its neighbours.
  std::vector<Clique> cliques;
  for (int step = order.size() - 1; step >= 0; --step) {
    const auto& [variable, neighbours] = order[step];
    int next = order.size();
    for (const int other : neighbours) next = std::min(next, step_of[other]);
    const int above = neighbours.empty() ? -1 : clique_of[next];
    const bool joins = above >= 0 && cliques[above].own.variables.size() == neighbours.size();
    if (!joins) cliques.push_back({.own = {neighbours}, .separator = {neighbours}, .parent = above});
    clique_of[step] = joins ? above : cliques.size() - 1;
    Variables& variables = cliques[clique_of[step]].own.variables;
    variables.insert(variables.begin(), variable);
  }
  return cliques;
}

class JunctionTree final : public Inference {
 public:
  explicit JunctionTree(std::vector<int> states) : states_(std::move(states)) {}

  // False if the tree is too large.
  bool Lay(std::vector<Clique> cliques, int64_t most_cells) {
    cliques_ = std::move(cliques);
    const auto place = [&](Cells& cells) {
      for (const int variable : cells.variables) cells.size *= states_[variable];
      cells.start = std::exchange(all_cells_, all_cells_ + cells.size);
    };
    for (Clique& clique : cliques_) place(clique.own);
    const size_t clique_cells = all_cells_;
    for (Clique& clique : cliques_) place(clique.separator);
    int64_t visits = 0;
    for (const Clique& clique : cliques_)
      visits += clique.own.size + (clique.parent < 0 ? 0 : cliques_[clique.parent].own.size);
    if (visits > most_cells) return false;

    prior_.assign(clique_cells, 1);
    set_in_.resize(states_.size());
    for (const Clique& clique : cliques_) Offer(clique.own, set_in_);
    read_in_ = set_in_;
    for (Clique& clique : cliques_) {
      if (clique.parent < 0) continue;
      clique.from_parent = Projection(cliques_[clique.parent].own, clique.separator.variables, states_);
      Offer(clique.separator, read_in_);
    }
    return true;
  }

  void Multiply(int clique, const Factor& factor) {
    const Cells& cells = cliques_[clique].own;
    Scale(&prior_[cells.start], Projection(cells, factor.variables, states_), factor.values.data());
  }

  std::optional<Marginals> Infer(std::span<const int> evidence) const override {
    std::vector<double> cells;
    cells.reserve(all_cells_);
    cells.assign(prior_.begin(), prior_.end());
    cells.resize(all_cells_);
    for (size_t v = 0; v < states_.size(); ++v) {
      if (evidence[v] == kUnobserved) continue;
      ForRuns(v, set_in_[v], cells, [&](int state, std::span<double> run) {
        if (state != evidence[v]) std::ranges::fill(run, 0);
      });
    }
    if (!Collect(cells)) return std::nullopt;
    Distribute(cells);
    Marginals marginals(states_);
    for (size_t v = 0; v < states_.size(); ++v) {
      const std::span<double> of = marginals.Of(v);
      ForRuns(v, read_in_[v], cells, [&](int state, std::span<double> run) {
        for (const double cell : run) of[state] += cell;
      });
      Normalise(of);
    }
    return marginals;
  }

  bool exact() const override { return true; }

 private:
  void Offer(const Cells& cells, std::vector<Home>& homes) const {
    for (const int v : cells.variables) {
      if (cells.size < homes[v].size)
        homes[v] = {cells.start, cells.size, StrideOf(v, cells.variables, states_)};
    }
  }

  template <typename Visit>
  void ForRuns(int variable, const Home& home, std::vector<double>& cells, Visit visit) const {
    for (size_t at = home.start; at < home.start + home.size;) {
      for (int state = 0; state < states_[variable]; ++state, at += home.stride)
        visit(state, std::span(&cells[at], home.stride));
    }
  }

  // Hundreds of small factors on one table would underflow, so it is scaled up when they have made it small.
  static void Scale(double* cells, const std::vector<uint32_t>& places, const double* by) {
    bool any_large = false;
    for (size_t i = 0; i < places.size(); ++i) any_large |= (cells[i] *= by[places[i]]) > 1e-50;
    if (!any_large) Normalise({cells, places.size()});
  }

  // From the leaves to the roots. A separator keeps the sums that its clique sent.
  bool Collect(std::vector<double>& cells) const {
    std::vector<double> message;
    for (const Clique& clique : cliques_ | std::views::reverse) {
      const std::span sums(&cells[clique.separator.start], clique.separator.size);
      for (size_t at = clique.own.start; at < clique.own.start + clique.own.size; at += sums.size()) {
        for (size_t i = 0; i < sums.size(); ++i) sums[i] += cells[at + i];
      }
      message.assign(sums.begin(), sums.end());
      if (!Normalise(message)) return false;
      if (clique.parent >= 0)
        Scale(&cells[cliques_[clique.parent].own.start], clique.from_parent, message.data());
    }
    return true;
  }

  // Back again. Each table ends in proportion to the posterior of its variables.
  void Distribute(std::vector<double>& cells) const {
    std::vector<double> ratios;
    for (const Clique& clique : cliques_) {
      if (clique.parent < 0) continue;
      const std::span sums(&cells[clique.separator.start], clique.separator.size);
      const double* const parent = &cells[cliques_[clique.parent].own.start];
      ratios.assign(sums.size(), 0);
      for (size_t i = 0; i < clique.from_parent.size(); ++i) ratios[clique.from_parent[i]] += parent[i];
      for (size_t i = 0; i < sums.size(); ++i) {
        const double sent = std::exchange(sums[i], ratios[i]);
        ratios[i] = sent > 0 ? ratios[i] / sent : 0;
      }
      for (size_t at = clique.own.start; at < clique.own.start + clique.own.size; at += sums.size()) {
        for (size_t i = 0; i < sums.size(); ++i) cells[at + i] *= ratios[i];
      }
    }
  }

  const std::vector<int> states_;
  // Each after its parent.
  std::vector<Clique> cliques_;
  // The cliques' cells come first, then the separators'.
  size_t all_cells_ = 0;
  std::vector<double> prior_;
  std::vector<Home> set_in_, read_in_;
};

}  // namespace

std::unique_ptr<const Inference> CompileJunctionTree(const FactorGraph& graph, int64_t most_cells) {
  const std::optional<std::vector<Elimination>> order = ChooseElimination(graph, most_cells);
  if (!order) return nullptr;
  std::vector<int> step_of(order->size()), clique_of(order->size());
  for (size_t step = 0; step < order->size(); ++step) step_of[(*order)[step].variable] = step;
  auto tree = std::make_unique<JunctionTree>(graph.states);
  if (!tree->Lay(CliquesOf(*order, step_of, clique_of), most_cells)) return nullptr;
  for (const Factor& factor : graph.factors) {
    const int first_to_go = std::ranges::min(factor.variables, {}, [&](int v) { return step_of[v]; });
    tree->Multiply(clique_of[step_of[first_to_go]], factor);
  }
  return tree;
}

}  // namespace tundish::diagnosis
