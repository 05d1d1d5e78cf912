#include "services/reasoning_evaluator/applied_rules.h"

#include "common/base/status.h"
#include "common/links/graph_data.h"
#include "common/snapshot/name_search.h"

namespace tundish::reasoning_evaluator {
namespace {

using snapshot::Snapshot;

absl::StatusOr<int32_t> Found(std::optional<uint32_t> id) {
  if (id) return *id;
  return absl::NotFoundError("the graph lacks it");
}

}  // namespace

absl::StatusOr<std::shared_ptr<const AppliedRules>> AppliedRules::Make(model_registry::LiveModel version,
                                                                       snapshot::SnapshotPtr graph,
                                                                       std::vector<Ruling> rulings) {
  if (graph->fact_count() > 2 * links::kMaxModelFacts)
    return FailedPrecondition("graph ", Quoted(graph->graph()),
                              " has grown past the 4 million facts that rules can be applied to");
  RETURN_IF_ERROR(links::CheckSameGraph(version.As<rules::RuleModel>().data, *graph));
  return std::make_shared<const AppliedRules>(std::move(version), std::move(graph), std::move(rulings));
}

AppliedRules::AppliedRules(model_registry::LiveModel version, snapshot::SnapshotPtr graph,
                           std::vector<Ruling> rulings)
    : version_(std::move(version)), graph_(std::move(graph)), rulings_(std::move(rulings)) {
  numbered_ = NumberRulings(
      rulings_, [&](std::string_view name) { return Found(graph_->FindEntity(name)); },
      [&](std::string_view name) { return Found(graph_->FindRelation(name)); });
  rules::RuleSet set = MinedRules();
  ApplyRulings(numbered_, set);
  reasoner_.emplace(std::make_shared<rules::FactIndex>(links::TriplesOf(*graph_), graph_->entity_ids(),
                                                       graph_->relations().size()),
                    std::move(set));
}

rules::RuleSet AppliedRules::MinedRules() const {
  const auto& model = version_.As<rules::RuleModel>();
  std::vector<int32_t> entities, relations;
  for (const std::string& name : model.data.entities.all()) {
    const std::optional<snapshot::EntityId> id = graph_->FindEntity(name);
    entities.push_back(id && graph_->Exists(*id) ? static_cast<int32_t>(*id) : -1);
  }
  for (const std::string& name : model.data.relations.all())
    relations.push_back(Found(graph_->FindRelation(name)).value_or(-1));
  return model.set.Renumbered(entities, relations, graph_->relations().size());
}

const std::vector<ListedRule>& AppliedRules::List() const {
  std::call_once(listed_, [&] { list_ = ListRules(reasoner_->facts(), MinedRules(), numbered_); });
  return list_;
}

absl::StatusOr<rules::AnyRule> ReadRule(const Snapshot& graph, std::string_view text) {
  ASSIGN_OR_RETURN(const rules::Statement statement, rules::Statement::Parse(text));
  return statement.Numbered(
      [&](std::string_view name) -> absl::StatusOr<int32_t> { return snapshot::Resolve(graph, name); },
      [&](std::string_view name) -> absl::StatusOr<int32_t> {
        return snapshot::ResolveRelation(graph, name);
      });
}

rules::Statement StatementOf(const Snapshot& graph, const rules::AnyRule& rule, bool for_people) {
  return rules::Statement::Of(
      rule, [&](int32_t entity) { return for_people ? graph.DisplayName(entity) : graph.Name(entity); },
      [&](int32_t relation) -> std::string_view { return graph.relations()[relation].name; });
}

}  // namespace tundish::reasoning_evaluator
