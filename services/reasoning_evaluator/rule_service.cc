#include "services/reasoning_evaluator/rule_service.h"

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/links/evaluation.h"
#include "common/store/requests.h"
#include "services/reasoning_evaluator/listing.h"
#include "services/reasoning_evaluator/predictions.h"

namespace tundish::reasoning_evaluator {

using model_registry::LiveModel;

void RuleService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &RuleService::MineRules);
  handlers.Add(this, &RuleService::ListRules);
  handlers.Add(this, &RuleService::SetRule);
  handlers.Add(this, &RuleService::Predict);
  handlers.Add(this, &RuleService::Evaluate);
  handlers.Add(this, &RuleService::DownloadRules);
  handlers.Add(this, &RuleService::GetMinerState);
  jobs_.Mount(handlers);
  models_.Mount(handlers);
}

std::string RuleService::MinerProblem() const {
  common::v1::GetCallerResponse caller;
  const absl::Status status = workshop_.miner.Call(
      common::v1::GetCallerRequest(), caller, {.timeout = absl::Seconds(3), .retry_for = absl::Seconds(1)});
  if (status.ok() && caller.role() < common::v1::ROLE_EDITOR)
    return "the miner's token for this service needs the role editor";
  return std::string(status.message());
}

absl::StatusOr<LiveModel> RuleService::VersionOf(const std::string& graph, int version) {
  if (version != 0) return workshop_.models.Load(graph, version);
  ASSIGN_OR_RETURN(LiveModel live, workshop_.models.Get(graph));
  if (live) return live;
  // A mistyped name should not get the advice to mine.
  if (absl::Status found = workshop_.graphs.Get(graph).status(); absl::IsNotFound(found)) return found;
  return FailedPrecondition("graph ", Quoted(graph),
                            " has no live rules yet; `tundish rules mine GRAPH` finds some");
}

absl::StatusOr<std::shared_ptr<const AppliedRules>> RuleService::Apply(const std::string& graph, int version,
                                                                       int min_revision) {
  ASSIGN_OR_RETURN(snapshot::SnapshotPtr snapshot, workshop_.graphs.Get(graph, min_revision));
  ASSIGN_OR_RETURN(LiveModel model, version == 0 ? VersionOf(graph, 0) : LiveModel{nullptr, version});
  const std::string key = version == 0 ? graph : "";
  std::unique_lock lock(mutex_);
  std::shared_ptr<const AppliedRules> applied = applied_[key];
  lock.unlock();
  absl::StatusOr<std::vector<Ruling>> rulings = workshop_.rulings.Of(graph);
  // Answers go on while the store is down.
  if (absl::IsUnavailable(rulings.status()) && version == 0 && applied != nullptr)
    rulings = applied->rulings();
  RETURN_IF_ERROR(rulings.status());
  if (applied != nullptr && applied->IsFor(model.version, *snapshot, *rulings)) return applied;
  if (!model) {
    ASSIGN_OR_RETURN(model, VersionOf(graph, version));
  }
  ASSIGN_OR_RETURN(applied, AppliedRules::Make(std::move(model), std::move(snapshot), *std::move(rulings)));
  lock.lock();
  return applied_[key] = applied;
}

absl::Status RuleService::MineRules(const Call& call, const v1::MineRulesRequest& request, const Table& valid,
                                    v1::MineRulesResponse& response) {
  RETURN_IF_ERROR(BoundedCount("rounds", request.rounds(), 0, 20).status());
  if (!request.pool().empty()) RETURN_IF_ERROR(CheckIdentifier("pool", request.pool()));
  ASSIGN_OR_RETURN(const bool repeated, store::Replay(workshop_.jobs.database(), call, response));
  if (repeated) return absl::OkStatus();
  RETURN_IF_ERROR(workshop_.graphs.Latest(request.graph()).status());
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph,
                   workshop_.graphs.Get(request.graph(), request.min_revision()));
  // What would stop the job stops the call.
  ASSIGN_OR_RETURN(links::TrainingInput input, links::ReadTrainingInput(*graph, valid));
  if (!request.rules_text().empty())
    RETURN_IF_ERROR(ReadGivenRules(request.rules_text(), input.data, input.note).status());
  v1::MineRulesRequest spec = request;
  spec.set_min_revision(graph->revision());
  valid.ToProto(*spec.mutable_table());
  return workshop_.jobs.Submit(call, kMineJob, request.graph(), spec, response);
}

absl::Status RuleService::ListRules(const Call& call, const v1::ListRulesRequest& request,
                                    v1::ListRulesResponse& response) {
  ASSIGN_OR_RETURN(const auto applied, Apply(request.graph(), request.version(), 0));
  return AnswerListing(call, *applied, request, response);
}

absl::Status RuleService::SetRule(const Call& call, const v1::SetRuleRequest& request,
                                  v1::SetRuleResponse& response) {
  RETURN_IF_ERROR(ParseEnumWord<v1::RuleState>("state", EnumWord(request.state())).status());
  const double confidence = request.has_confidence() ? request.confidence() : 0.9;
  if (!(confidence >= 0.001 && confidence <= 0.999))
    return InvalidArgument("confidence must be from 0.001 to 0.999");
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, workshop_.graphs.Latest(request.graph()));
  ASSIGN_OR_RETURN(const rules::AnyRule rule, ReadRule(*graph, request.text()));
  v1::Rule& described = *response.mutable_rule();
  Describe(*graph, rule, described);
  described.set_state(request.state());
  if (request.state() == v1::RULE_STATE_OWN) described.set_confidence(confidence);
  return workshop_.rulings.Set(call, request.graph(), response);
}

absl::Status RuleService::Predict(const Call& call, const v1::PredictByRulesRequest& request,
                                  v1::PredictByRulesResponse& response) {
  ASSIGN_OR_RETURN(const auto applied, Apply(request.graph(), 0, request.min_revision()));
  return AnswerQueries(call, *applied, request, response);
}

absl::Status RuleService::Evaluate(const Call& call, const v1::EvaluateRulesRequest& request,
                                   const Table& test, v1::EvaluateRulesResponse& response) {
  ASSIGN_OR_RETURN(const bool repeated, store::Replay(workshop_.jobs.database(), call, response));
  if (repeated) return absl::OkStatus();
  ASSIGN_OR_RETURN(const LiveModel chosen, VersionOf(request.graph(), request.version()));
  const auto& model = chosen.As<rules::RuleModel>();
  RETURN_IF_ERROR(links::ReadTestSet(model.data, model.graph_revision, test).status());
  v1::EvaluateRulesRequest spec = request;
  spec.set_version(chosen.version);
  test.ToProto(*spec.mutable_table());
  return workshop_.jobs.Submit(call, kEvaluateJob, request.graph(), spec, response);
}

absl::Status RuleService::DownloadRules(const Call&, const v1::DownloadRulesRequest& request,
                                        server::Send send) {
  constexpr size_t kPartBytes = 1 << 20;
  ASSIGN_OR_RETURN(const LiveModel live, VersionOf(request.graph(), 0));
  const auto& model = live.As<rules::RuleModel>();
  ASSIGN_OR_RETURN(const rules::RuleSet set, RulesInUse(workshop_, request.graph(), model.set, model.data));
  const std::string bytes = rules::RuleModel::Save(model.graph_revision, model.data, set);
  v1::DownloadRulesResponse response;
  response.set_model_version(live.version);
  for (size_t first = 0; first < bytes.size(); first += kPartBytes) {
    response.set_part(std::string_view(bytes).substr(first, kPartBytes));
    if (!send(response)) return absl::CancelledError("the caller has gone");
  }
  return absl::OkStatus();
}

absl::Status RuleService::GetMinerState(const Call&, const v1::GetMinerStateRequest&,
                                        v1::GetMinerStateResponse& response) {
  response.set_address(workshop_.miner.address());
  response.set_problem(MinerProblem());
  return absl::OkStatus();
}

}  // namespace tundish::reasoning_evaluator
