#include "services/link_prediction/root_causes.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/messages.h"
#include "services/link_prediction/inferred_chains.h"
#include "services/link_prediction/reasons.h"
#include "services/link_prediction/roles.h"

namespace tundish::link_prediction {
namespace {

using snapshot::EntityId;
using snapshot::Snapshot;
using snapshot::Support;
using RemedyList = google::protobuf::RepeatedPtrField<v1::Remedy>;

constexpr int kShownDescriptions = 20;
constexpr int kShownRemedies = 100;
// An inference that is less likely is not worth anyone's reading.
constexpr double kLeastProbability = 0.001;

// For a Step or a Remedy.
template <typename Message>
void FillSources(const Snapshot& graph, const Support& support, Message& out) {
  out.set_source_count(support.source_count);
  for (const snapshot::Edge* fact : support.facts) snapshot::AddSources(graph, *fact, *out.mutable_sources());
}

void AddRemedies(const Snapshot& graph, EntityId problem, RemedyList& out) {
  for (const Support& remedy : snapshot::Remedies(graph, problem)) {
    if (out.size() >= kShownRemedies) return;
    v1::Remedy& shown = *out.Add();
    snapshot::Fill(graph, remedy.entity, *shown.mutable_action());
    snapshot::Fill(graph, problem, *shown.mutable_cures());
    FillSources(graph, remedy, shown);
  }
}

// Of every entity on the chains, once, nearest to the defect first.
void AddRemedies(const Snapshot& graph, const snapshot::CauseChains& cause, RemedyList& out) {
  absl::InlinedVector<EntityId, 32> done;
  for (size_t depth = 0, longest = 1; depth < longest; ++depth) {
    for (const snapshot::Chain& chain : cause.chains) {
      longest = std::max(longest, chain.steps.size());
      if (depth >= chain.steps.size() || std::ranges::count(done, chain.steps[depth].entity) > 0) continue;
      done.push_back(chain.steps[depth].entity);
      AddRemedies(graph, done.back(), out);
    }
  }
}

v1::ChainEnd ToProto(snapshot::ChainEnd end) {
  if (end == snapshot::ChainEnd::kRoot) return v1::CHAIN_END_ROOT;
  return end == snapshot::ChainEnd::kCycle ? v1::CHAIN_END_CYCLE : v1::CHAIN_END_HOP_LIMIT;
}

v1::Basis BasisOf(const Support& link) {
  return link.facts.empty() ? v1::BASIS_INFERRED : v1::BASIS_RECORDED;
}

void FillChain(const Snapshot& graph, const snapshot::Chain& chain, v1::Chain& shown) {
  shown.set_end(ToProto(chain.end));
  for (const Support& link : chain.steps) {
    v1::Step& step = *shown.add_steps();
    snapshot::Fill(graph, link.entity, *step.mutable_cause());
    step.set_basis(BasisOf(link));
    if (!link.facts.empty()) step.set_relation(graph.relations()[link.facts[0]->relation].name);
    if (link.weight) step.set_weight(*link.weight);
    FillSources(graph, link, step);
  }
}

// Completes the chain's inferred steps, which are `causes`.
void FillInferred(const Predictor& predictor, std::span<const InferredCause> causes, v1::Chain& chain) {
  chain.set_probability(1);
  for (auto cause = causes.begin(); v1::Step& step : *chain.mutable_steps()) {
    if (step.basis() != v1::BASIS_INFERRED) continue;
    step.set_relation(predictor.graph().relations()[cause->query.relation].name);
    step.set_probability(cause->probability);
    *step.mutable_reasons() =
        Explain(predictor, cause->query, std::array<int32_t, 1>{static_cast<int32_t>(cause->entity)})[0];
    chain.set_probability(chain.probability() * cause++->probability);
  }
}

v1::Cause& AddCause(const Snapshot& graph, const snapshot::CauseChains& found,
                    v1::FindRootCausesResponse& response) {
  const Support& direct = found.cause();
  v1::Cause& cause = *response.add_causes();
  cause.set_rank(response.causes_size());
  snapshot::Fill(graph, direct.entity, *cause.mutable_entity());
  cause.set_basis(BasisOf(direct));
  cause.set_source_count(direct.source_count);
  if (direct.weight) cause.set_weight(*direct.weight);
  cause.set_more_chains(found.more);
  for (const snapshot::Chain& chain : found.chains) FillChain(graph, chain, *cause.add_chains());
  if (HasFacts(graph, IsRemedial)) AddRemedies(graph, found, *cause.mutable_remedies());
  return cause;
}

void AddDescriptions(const Snapshot& graph, EntityId defect, v1::FindRootCausesResponse& response) {
  for (const snapshot::Edge& fact : graph.Outgoing(defect)) {
    if (response.descriptions_size() == kShownDescriptions) return;
    if (graph.relations()[fact.relation].role == graph::v1::RELATION_ROLE_DESCRIPTION)
      snapshot::Fill(graph, defect, fact, true, *response.add_descriptions());
  }
}

std::string AdviceOnRoles(const Snapshot& graph) {
  std::vector<std::string> names;
  for (const snapshot::Relation& relation : graph.relations()) {
    if (relation.fact_count > 0) names.push_back(relation.name);
  }
  return absl::StrCat(
      "No relation of graph ", Quoted(graph.graph()),
      " has a cause role, so no cause is found or inferred. Give one the role cause-to-effect "
      "or effect-to-cause with `tundish graph role GRAPH RELATION ROLE`",
      names.empty() ? "" : "; the relations are: ", ListChoices(names), ".");
}

}  // namespace

std::vector<snapshot::CauseChains> AnswerFromRecords(const Snapshot& graph, EntityId defect,
                                                     std::string_view words,
                                                     const snapshot::ChainLimits& limits,
                                                     v1::FindRootCausesResponse& response) {
  response.set_graph_revision(graph.revision());
  snapshot::Fill(graph, defect, *response.mutable_defect());
  const std::string_view shown = graph.DisplayName(defect);
  if (words != graph.Name(defect) && Folded(words) != Folded(shown))
    response.add_notes(absl::StrCat(Quoted(Trimmed(words)), " was taken to mean ", Quoted(shown), "."));
  if (!HasFacts(graph, IsCausal)) response.add_notes(AdviceOnRoles(graph));

  snapshot::RecordedCauses recorded = snapshot::FindRecordedCauses(graph, defect, limits);
  response.set_direct_cause_count(recorded.direct_count);
  response.set_upstream_count(recorded.upstream_count);
  for (const snapshot::CauseChains& cause : recorded.causes) AddCause(graph, cause, response);
  AddRemedies(graph, defect, *response.mutable_remedies());
  AddDescriptions(graph, defect, response);
  return std::move(recorded.causes);
}

absl::Status AddInferences(const Predictor& predictor, EntityId defect,
                           std::span<const snapshot::CauseChains> recorded, int count,
                           const snapshot::ChainLimits& limits, v1::FindRootCausesResponse& response) {
  const Snapshot& graph = predictor.graph();
  const auto is_unlikely = [](const auto& inference) { return inference.probability < kLeastProbability; };
  ASSIGN_OR_RETURN(std::vector<InferredCause> causes, InferCauses(predictor, defect, count));
  std::erase_if(causes, is_unlikely);
  std::vector<InferredChain> chains = InferChains(predictor, defect, causes, recorded, limits.hops, count);
  std::erase_if(chains, is_unlikely);
  if (causes.empty() && chains.empty())
    return FailedPrecondition("no missing cause has a probability of 0.1 % or more");
  for (const InferredCause& inferred : causes) {
    v1::Cause& cause = AddCause(graph, ChainsBehind(predictor, defect, inferred.entity, limits), response);
    cause.set_score(inferred.probability);
    FillInferred(predictor, {&inferred, 1}, *cause.mutable_chains(0));
    for (v1::Chain& chain : *cause.mutable_chains() | std::views::drop(1)) {
      *chain.mutable_steps(0) = cause.chains(0).steps(0);
      chain.set_probability(inferred.probability);
    }
  }
  for (const InferredChain& found : chains) {
    v1::Chain& chain = *response.add_inferred_chains();
    FillChain(graph, found.chain, chain);
    FillInferred(predictor, found.inferred, chain);
  }
  if (!predictor.model().caution.empty()) response.add_notes(predictor.model().caution);
  return absl::OkStatus();
}

}  // namespace tundish::link_prediction
