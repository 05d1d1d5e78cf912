#include "services/reasoning_evaluator/listing.h"

#include <absl/strings/match.h>

#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/name_search.h"
#include "common/table/table.h"
#include "services/reasoning_evaluator/proofs.h"

namespace tundish::reasoning_evaluator {
namespace {

using rules::ChainRule;
using rules::EntityRule;

v1::RuleKind KindOf(const rules::AnyRule& rule) {
  return std::holds_alternative<ChainRule>(rule) ? v1::RULE_KIND_CHAIN : v1::RULE_KIND_ENTITY;
}

v1::RuleState StateOf(const ListedRule& listed) {
  if (listed.ruling == nullptr) return v1::RULE_STATE_MINED;
  return listed.ruling->confidence > 0 ? v1::RULE_STATE_OWN : v1::RULE_STATE_OFF;
}

class Filter {
 public:
  Filter(const snapshot::Snapshot& graph, const v1::ListRulesRequest& request,
         std::optional<int32_t> relation)
      : request_(request), relation_(relation), words_(Folded(request.words())) {
    if (words_.empty()) return;
    const auto holds = [&](std::string_view name) { return absl::StrContains(Folded(name), words_); };
    for (const snapshot::Relation& one : graph.relations()) relations_.push_back(holds(one.name));
    for (snapshot::EntityId entity = 0; entity < graph.entity_ids(); ++entity)
      entities_.push_back(holds(graph.Name(entity)) ||
                          (graph.Description(entity) != nullptr && holds(graph.DisplayName(entity))));
  }

  bool Passes(const ListedRule& listed) const {
    const auto* const chain = std::get_if<ChainRule>(&listed.rule);
    const int32_t concluded =
        chain != nullptr ? chain->relation : std::get<EntityRule>(listed.rule).head.step / 2;
    return listed.confidence >= request_.min_confidence() && listed.support >= request_.min_support() &&
           relation_.value_or(concluded) == concluded &&
           (request_.kind() == v1::RULE_KIND_UNSPECIFIED || request_.kind() == KindOf(listed.rule)) &&
           (request_.state() == v1::RULE_STATE_UNSPECIFIED || request_.state() == StateOf(listed)) &&
           (words_.empty() || relations_[concluded] || Mentions(listed.rule));
  }

 private:
  bool Mentions(const rules::AnyRule& rule) const {
    if (const auto* const chain = std::get_if<ChainRule>(&rule))
      return std::ranges::any_of(chain->body, [&](rules::Step step) -> bool { return relations_[step / 2]; });
    const auto& named = std::get<EntityRule>(rule);
    return entities_[named.head.entity] || relations_[named.body.step / 2] ||
           (named.body.entity != rules::Atom::kAny && entities_[named.body.entity]);
  }

  const v1::ListRulesRequest& request_;
  const std::optional<int32_t> relation_;
  const std::string words_;
  // Whether each holds the words.
  std::vector<bool> relations_, entities_;
};

void SetTriple(const rules::Literal& literal, graph::v1::Triple& triple) {
  const auto word = [](const rules::Term& term) {
    return term.is_entity ? absl::StrCat("\"", term.name, "\"") : term.name;
  };
  triple.set_head(word(literal.head));
  triple.set_relation(literal.relation);
  triple.set_tail(word(literal.tail));
}

}  // namespace

void Describe(const snapshot::Snapshot& graph, const rules::AnyRule& rule, v1::Rule& described) {
  const rules::Statement labelled = StatementOf(graph, rule, /*for_people=*/true);
  described.set_text(StatementOf(graph, rule).Text());
  described.set_sentence(labelled.Sentence());
  SetTriple(labelled.conclusion, *described.mutable_conclusion());
  for (const rules::Literal& condition : labelled.conditions)
    SetTriple(condition, *described.add_conditions());
  described.set_kind(KindOf(rule));
}

absl::Status AnswerListing(const Call& call, const AppliedRules& applied, const v1::ListRulesRequest& request,
                           v1::ListRulesResponse& response) {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  ASSIGN_OR_RETURN(const int examples, BoundedCount("examples", request.examples(), 0, 5));
  if (!(request.min_confidence() >= 0 && request.min_confidence() <= 1))
    return InvalidArgument("min_confidence must be from 0 to 1");
  std::optional<int32_t> relation;
  if (!request.relation().empty()) {
    ASSIGN_OR_RETURN(relation, snapshot::ResolveRelation(applied.graph(), request.relation()));
  }
  const Filter filter(applied.graph(), request, relation);
  int64_t total = 0;
  for (const ListedRule& listed : applied.List()) {
    if (!filter.Passes(listed) || total++ < page.position || response.rules_size() == page.size) continue;
    RETURN_IF_ERROR(call.CheckWanted());
    v1::Rule& rule = *response.add_rules();
    Describe(applied.graph(), listed.rule, rule);
    rule.set_state(StateOf(listed));
    rule.set_support(listed.support);
    rule.set_confidence(AsWritten(listed.confidence));
    if (listed.ruling != nullptr) rule.set_author(listed.ruling->author);
    if (listed.ruling == nullptr && rule.kind() == v1::RULE_KIND_CHAIN)
      rule.set_weight(AsWritten(listed.weight));
    if (examples > 0) AddExamples(applied, listed, examples, rule);
  }
  response.set_total(total);
  response.set_next_page_token(page.NextToken(total));
  response.set_model_version(applied.version());
  response.set_graph_revision(applied.graph().revision());
  return absl::OkStatus();
}

}  // namespace tundish::reasoning_evaluator
