#include "services/graph/ontology/checks.h"

#include <absl/strings/strip.h>

#include <numeric>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/messages.h"
#include "services/graph/ontology/cycles.h"

namespace tundish::graph {
namespace {

constexpr size_t kShownFacts = 20;

// By relation: the one that denies it, as "does not cause" denies "causes".
using Denials = absl::flat_hash_map<RelationId, RelationId>;

Denials DenialsOf(const snapshot::Snapshot& graph) {
  absl::flat_hash_map<std::string, RelationId> by_words;
  for (RelationId id = 0; id < graph.relations().size(); ++id)
    by_words.emplace(Folded(graph.relations()[id].name), id);
  Denials denials;
  for (const auto& [words, denial] : by_words) {
    for (const auto& [prefix, ending] :
         {std::pair("not ", ""), {"is not ", ""}, {"does not ", "s"}, {"cannot ", "s"}}) {
      std::string_view rest = words;
      if (!absl::ConsumePrefix(&rest, prefix)) continue;
      if (const auto denied = by_words.find(absl::StrCat(rest, ending)); denied != by_words.end())
        denials[denied->second] = denial;
    }
  }
  return denials;
}

void CheckFacts(const snapshot::Snapshot& graph, EntityId head, const Denials& denials, Issues& issues) {
  for (const snapshot::Edge& edge : graph.Outgoing(head)) {
    const Step fact{head, &edge, true};
    const auto in_words = [&] {
      return absl::StrCat(issues.Named(head), " ", graph.relations()[edge.relation].name, " ",
                          issues.Named(edge.other));
    };
    if (graph.Rejected(head, edge.relation, edge.other)) {
      issues.Add(v1::ISSUE_KIND_CONTRADICTION, head, {&fact, 1},
                 [&] { return absl::StrCat(in_words(), " is recorded, but a reviewer rejected it"); });
    }
    const v1::RelationRole role = graph.relations()[edge.relation].role;
    if (edge.other == head &&
        (role == v1::RELATION_ROLE_CAUSE_TO_EFFECT || role == v1::RELATION_ROLE_EFFECT_TO_CAUSE))
      issues.Add(v1::ISSUE_KIND_CYCLE, head, {&fact, 1},
                 [&] { return issues.Named(head) + " causes itself"; });
    const auto denial = denials.find(edge.relation);
    if (const auto* denied =
            denial == denials.end() ? nullptr : graph.FindFact(head, denial->second, edge.other)) {
      issues.Add(v1::ISSUE_KIND_CONTRADICTION, head, std::array{fact, Step{head, denied, true}},
                 [&] { return absl::StrCat(in_words(), " is both stated and denied"); });
    }
  }
}

void CheckProblem(const Meanings& meanings, EntityId entity, const std::vector<Step>& causes,
                  Issues& issues) {
  const std::vector<Step> remedies = meanings.Remedial(entity, true);
  absl::flat_hash_map<EntityId, Step> by_remedy;
  for (const Step& remedy : remedies) by_remedy.emplace(remedy.to(), remedy);
  for (const Step& cause : causes) {
    if (const auto remedy = by_remedy.find(cause.to()); remedy != by_remedy.end()) {
      issues.Add(v1::ISSUE_KIND_CONTRADICTION, entity, std::array{cause, remedy->second}, [&] {
        return absl::StrCat(issues.Named(cause.to()), " both causes and cures ", issues.Named(entity));
      });
    }
  }
  // Without a type, a defect is what has a cause, a remedy or a sign, and causes nothing further.
  const bool is_problem = meanings.graph().TypeKey(entity).empty()
                              ? (!causes.empty() || !remedies.empty() ||
                                 !meanings.Follow(entity, v1::MEANING_SIGN, true).empty()) &&
                                    meanings.Causal(entity, true).empty()
                              : meanings.CategoryOf(entity) == v1::CATEGORY_PROBLEM;
  if (!is_problem) return;
  if (causes.empty())
    issues.Add(v1::ISSUE_KIND_NO_CAUSE, entity, {}, [&] { return issues.Named(entity) + " has no cause"; });
  if (remedies.empty() && std::ranges::all_of(causes, [&](const Step& cause) {
        return meanings.Remedial(cause.to(), true).empty();
      }))
    issues.Add(v1::ISSUE_KIND_NO_REMEDY, entity, {}, [&] { return issues.Named(entity) + " has no remedy"; });
}

}  // namespace

void Issues::Add(v1::IssueKind kind, std::optional<EntityId> entity, std::span<const Step> facts,
                 absl::FunctionRef<std::string()> message) {
  if (++counts_[kind] > limit_ || (only_ != v1::ISSUE_KIND_UNSPECIFIED && kind != only_)) return;
  v1::Issue& issue = listed_[kind].emplace_back();
  issue.set_kind(kind);
  issue.set_message(Abbreviated(message(), 1000));
  if (entity) Fill(graph_, *entity, *issue.mutable_entity());
  for (const Step& fact : facts.first(std::min(facts.size(), kShownFacts)))
    Fill(graph_, fact.from, *fact.edge, fact.outgoing, *issue.add_facts());
}

std::string Issues::Named(EntityId entity) const { return Quoted(graph_.DisplayName(entity)); }

int Issues::total() const { return std::accumulate(counts_.begin(), counts_.end(), 0); }

void Issues::MoveTo(v1::CheckGraphResponse& response) && {
  for (size_t kind = 0; kind < counts_.size(); ++kind) {
    if (counts_[kind] == 0) continue;
    v1::IssueCount& count = *response.add_counts();
    count.set_kind(static_cast<v1::IssueKind>(kind));
    count.set_count(counts_[kind]);
    for (v1::Issue& issue : listed_[kind]) *response.add_issues() = std::move(issue);
  }
}

int CountViolations(const snapshot::Snapshot& graph) {
  Issues issues(graph, v1::ISSUE_KIND_UNSPECIFIED, 0);
  CheckAgainstOntology(graph, issues);
  return issues.total();
}

void CheckKnowledge(const Meanings& meanings, Issues& issues) {
  const snapshot::Snapshot& graph = meanings.graph();
  const Denials denials = DenialsOf(graph);
  std::vector<EntityId> effects;
  for (EntityId entity = 0; entity < graph.entity_ids(); ++entity) {
    if (!graph.Exists(entity)) continue;
    CheckFacts(graph, entity, denials, issues);
    const std::vector<Step> causes = meanings.Causal(entity, false);
    if (!causes.empty()) effects.push_back(entity);
    CheckProblem(meanings, entity, causes, issues);
  }
  for (const Tangle& tangle :
       FindTangles(graph, effects, [&](EntityId entity) { return meanings.Causal(entity, true); })) {
    issues.Add(v1::ISSUE_KIND_CYCLE, tangle.cycle[0].from, tangle.cycle, [&] {
      std::string text = tangle.size > tangle.cycle.size()
                             ? absl::StrCat(tangle.size, " entities cause each other, as in ")
                             : "";
      for (const Step& step : tangle.cycle) absl::StrAppend(&text, issues.Named(step.from), " → ");
      return text + issues.Named(tangle.cycle[0].from);
    });
  }
}

}  // namespace tundish::graph
