#include "services/diagnosis/inference/network_reasoner.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/table/header.h"
#include "services/diagnosis/inference/belief_propagation.h"

namespace tundish::diagnosis {
namespace {

// About 0.1 s a case, and 200 MB.
constexpr int64_t kMostExactCells = 30'000'000;
// States of causes that are tried, one inference each, to find the next check.
constexpr int kStatesTried = 8;

class NetworkReasoner final : public Reasoner {
 public:
  NetworkReasoner(FactorGraph graph, const v1::Catalogue& catalogue) : is_cause_(graph.states.size()) {
    for (size_t v = 0; v < graph.states.size(); ++v) {
      is_cause_[v] = catalogue.signs(v).is_cause();
      for (int state = 0; state < graph.states[v]; ++state) {
        const v1::Cause& cause = catalogue.causes(states_.size());
        states_.push_back({static_cast<int>(v), state, !cause.aside()});
      }
    }
    inference_ = BestInference(std::move(graph), kMostExactCells);
  }

  absl::StatusOr<Belief> Infer(const Observation& seen) const override {
    const std::vector<int> evidence = EvidenceOf(seen);
    const std::optional<Marginals> marginals = inference_->Infer(evidence);
    if (!marginals) return Impossible();
    Belief belief{.exact = inference_->exact()};
    double faults = 0;
    for (int cause = 0; cause < states_.size(); ++cause) {
      const auto& [variable, state, ranked] = states_[cause];
      const double probability = marginals->Of(variable)[state];
      faults += ranked ? probability : 0;
      if (ranked || seen.all_causes)
        belief.chances.push_back({cause, probability, evidence[variable] == state});
    }
    belief.healthy = faults < 0.5;
    return belief;
  }

  // A sign's information about "this cause or not", summed over the most open causes.
  std::vector<Check> Checks(const Observation& seen, const Belief& belief) const override {
    std::vector<int> evidence = EvidenceOf(seen);
    const std::optional<Marginals> before = inference_->Infer(evidence);
    std::vector<Chance> open = belief.chances;
    std::erase_if(open, [&](const Chance& c) {
      return !states_[c.cause].ranked || c.probability < 1e-6 || c.probability > 1 - 1e-6;
    });
    std::ranges::sort(open, {}, [](const Chance& c) { return std::abs(c.probability - 0.5); });
    open.resize(std::min<size_t>(open.size(), kStatesTried));
    std::vector<Check> checks;
    for (int v = 0; v < evidence.size(); ++v) {
      if (evidence[v] == kUnobserved && !is_cause_[v]) checks.push_back({v, 0});
    }
    for (const Chance& chance : open) {
      const State& tried = states_[chance.cause];
      evidence[tried.variable] = tried.state;
      const std::optional<Marginals> with = inference_->Infer(evidence);
      evidence[tried.variable] = kUnobserved;
      if (!before || !with) continue;
      const double p = chance.probability;
      for (Check& check : checks) {
        for (size_t state = 0; state < with->Of(check.sign).size(); ++state) {
          const double overall = before->Of(check.sign)[state], given = with->Of(check.sign)[state];
          check.bits +=
              p * Surprise(given, overall) + (1 - p) * Surprise((overall - p * given) / (1 - p), overall);
        }
      }
    }
    return checks;
  }

 private:
  struct State {
    int variable, state;
    bool ranked;
  };

  static std::vector<int> EvidenceOf(const Observation& seen) {
    std::vector<int> evidence(seen.signs.size());
    std::ranges::transform(seen.signs, evidence.begin(), [](float value) {
      return std::isnan(value) ? kUnobserved : static_cast<int>(value);
    });
    return evidence;
  }

  // By cause.
  std::vector<State> states_;
  std::vector<bool> is_cause_;
  std::unique_ptr<const Inference> inference_;
};

}  // namespace

absl::StatusOr<v1::Catalogue> CatalogueOf(const BayesianNetwork& network,
                                          const v1::DiagnosisSettings& settings) {
  const int count = network.variables.size();
  Header variables;
  std::ranges::transform(network.variables, std::back_inserter(variables.names),
                         &BayesianNetwork::Variable::name);
  std::vector<bool> is_cause(count);
  std::vector<int> healthy(count, -1);
  const std::optional<Marginals> priors =
      BestInference(network.graph, kMostExactCells)->Infer(std::vector(count, kUnobserved));
  for (int v = 0; v < count && priors; ++v) {
    is_cause[v] = settings.causes().empty() && network.graph.factors[v].variables.size() == 1;
    const auto likeliest = std::ranges::max_element(priors->Of(v));
    if (*likeliest > 0.5) healthy[v] = likeliest - priors->Of(v).begin();
  }
  for (const std::string& name : settings.causes()) {
    ASSIGN_OR_RETURN(const int v, variables.Require(name));
    is_cause[v] = true;
  }
  for (const auto& [name, state] : settings.healthy()) {
    ASSIGN_OR_RETURN(const int v, variables.Require(name));
    const std::vector<std::string>& states = network.variables[v].states;
    healthy[v] = std::ranges::find(states, state) - states.begin();
    if (healthy[v] == states.size()) return WithContext(NoSuch("state", state, states), Quoted(name));
  }
  v1::Catalogue catalogue;
  catalogue.set_knowledge(v1::KNOWLEDGE_NETWORK);
  for (int v = 0; v < count; ++v) {
    const auto& [name, states] = network.variables[v];
    v1::Sign& sign = *catalogue.add_signs();
    sign.set_name(name);
    sign.set_kind(v1::SIGN_KIND_STATE);
    sign.mutable_states()->Assign(states.begin(), states.end());
    sign.set_is_cause(is_cause[v]);
    for (int state = 0; state < states.size(); ++state) {
      v1::Cause& cause = *catalogue.add_causes();
      cause.set_name(absl::StrCat(name, "=", states[state]));
      cause.set_column(name);
      cause.set_value(states[state]);
      cause.set_healthy(is_cause[v] && state == healthy[v]);
      cause.set_aside(!is_cause[v] || state == healthy[v]);
    }
  }
  return catalogue;
}

std::unique_ptr<const Reasoner> MakeNetworkReasoner(BayesianNetwork network, const v1::Catalogue& catalogue) {
  return std::make_unique<NetworkReasoner>(std::move(network.graph), catalogue);
}

}  // namespace tundish::diagnosis
