#include "services/link_prediction/link_jobs.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/links/evaluation.h"
#include "common/neural/device.h"
#include "common/snapshot/name_search.h"
#include "services/link_prediction/suggestions.h"
#include "services/link_prediction/training.h"
#include "tundish/reasoning_evaluator/v1/reasoning_evaluator.pb.h"

namespace tundish::link_prediction {
namespace {

// Of the time budget. The rest is for storing the model.
constexpr double kTrainingShare = 0.97;

// Gives the options the graph's live rules, if it has any. Returns what the card should say of that.
std::string CopyRules(const client::Client& evaluator, const snapshot::Snapshot& graph,
                      TrainingOptions& options) {
  reasoning_evaluator::v1::DownloadRulesRequest request;
  request.set_graph(graph.graph());
  reasoning_evaluator::v1::DownloadRulesResponse part;
  std::string bytes;
  int version = 0;
  const auto keep = [&] {
    bytes += part.part();
    version = part.model_version();
    return absl::OkStatus();
  };
  const absl::Status status =
      evaluator.Download(request, part, keep, {.timeout = absl::Minutes(2), .retry_for = absl::Seconds(1)});
  if (absl::IsFailedPrecondition(status)) return "sampled paths, since the graph has no live rules";
  auto rules = status.ok() ? rules::RuleModel::Load(bytes) : status;
  if (const absl::Status same = rules.ok() ? links::CheckSameGraph((*rules)->data, graph) : absl::OkStatus();
      !same.ok())
    rules = same;
  if (!rules.ok())
    return absl::StrCat("sampled paths, since the live rules could not be copied: ",
                        rules.status().message());
  options.live_rules = *rules;
  return absl::StrCat("version ", version, " of the graph's rules");
}

// Gives the options the job's checkpoints, and what is left of the budget: time counts up to the last
// checkpoint of an earlier attempt.
absl::Status Resume(const jobs::JobRun& run, absl::Duration budget, TrainingOptions& options) {
  constexpr std::string_view kName = "time spent";
  const Checkpoints stored = run.checkpoints();
  ASSIGN_OR_RETURN(const std::string text, stored.load(kName));
  absl::Duration spent;
  const absl::Time start = absl::Now() - (absl::ParseDuration(text, &spent) ? spent : absl::ZeroDuration());
  options.deadline = start + kTrainingShare * budget;
  options.checkpoints = {stored.load, [=](std::string_view name, std::string_view bytes) {
                           RETURN_IF_ERROR(stored.save(name, bytes));
                           return stored.save(kName, absl::FormatDuration(absl::Now() - start));
                         }};
  return absl::OkStatus();
}

absl::Status RunTraining(const snapshot::Follower& graphs, const client::Client& evaluator,
                         const model_registry::Registry& registry, jobs::JobRun& run) {
  v1::TrainLinkModelRequest spec;
  RETURN_IF_ERROR(run.ReadSpec(spec));
  TrainingOptions options{.seed = spec.seed(),
                          .graph_revision = spec.min_revision(),
                          .labels = !spec.no_labels(),
                          .observe = std::bind_front(&jobs::JobRun::AddLossPoint, &run),
                          .progress = std::bind_front(&jobs::JobRun::Report, &run)};
  if (!spec.method().empty()) options.method = spec.method();
  ASSIGN_OR_RETURN(options.device, neural::ChooseDevice(spec.device()));
  RETURN_IF_ERROR(Resume(run, absl::Seconds(spec.time_budget_seconds()), options));
  ASSIGN_OR_RETURN(const Table valid, Table::FromProto(spec.table()));
  ASSIGN_OR_RETURN(snapshot::SnapshotPtr graph, graphs.Pinned(spec.graph(), spec.min_revision()));
  ASSIGN_OR_RETURN(TrainingInput input, ReadTrainingInput(*graph, valid));
  const std::string rules = options.method == kBlend ? CopyRules(evaluator, *graph, options) : "none";
  graph.reset();

  ASSIGN_OR_RETURN(TrainedModel trained, TrainLinkModel(std::move(input.data), options));
  if (!input.note.empty()) trained.card.add_notes(input.note);
  (*trained.card.mutable_settings())["rules"] = rules;
  (*trained.card.mutable_settings())["time_budget_seconds"] = absl::StrCat(spec.time_budget_seconds());
  run.Report(1, "storing the model");
  ASSIGN_OR_RETURN(const std::string bytes, SaveLinkModel(*trained.model));
  trained.model.reset();
  return registry.Publish(run, spec.graph(), bytes, trained.card, !spec.no_promote());
}

absl::Status RunSuggesting(const snapshot::Follower& graphs, const model_registry::LiveModels& models,
                           jobs::JobRun& run) {
  v1::SuggestLinksRequest spec;
  RETURN_IF_ERROR(run.ReadSpec(spec));
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs.Pinned(spec.graph(), spec.min_revision()));
  ASSIGN_OR_RETURN(const model_registry::LiveModel live, models.Load(spec.graph(), 0));
  ASSIGN_OR_RETURN(const auto predictor,
                   Predictor::Make(std::static_pointer_cast<const LinkModel>(live.servable), graph, {}));
  std::optional<snapshot::RelationId> relation;
  if (!spec.relation().empty()) {
    ASSIGN_OR_RETURN(const snapshot::RelationId named, snapshot::ResolveRelation(*graph, spec.relation()));
    RETURN_IF_ERROR(predictor->CheckRelation(named));
    relation = named;
  }
  ASSIGN_OR_RETURN(v1::Suggestions found, Suggest(*predictor, relation, spec.top(),
                                                  [&](double done) { run.Report(done, "searching"); }));
  found.set_model_version(live.version);
  jobs::Outcome outcome{
      absl::StrCat("version ", live.version, " suggests ", Counted(found.suggestions_size(), "fact"))};
  outcome.result.PackFrom(found);
  return run.Finish([&](store::Transaction&) { return outcome; });
}

absl::Status RunEvaluation(const model_registry::LiveModels& models, jobs::JobRun& run) {
  v1::EvaluateLinkModelRequest spec;
  RETURN_IF_ERROR(run.ReadSpec(spec));
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(spec.table()));
  ASSIGN_OR_RETURN(const model_registry::LiveModel version, models.Load(spec.graph(), spec.version()));
  const auto& model = version.As<LinkModel>();
  ASSIGN_OR_RETURN(const links::TestSet test, links::ReadTestSet(model.data, model.graph_revision, table));
  ASSIGN_OR_RETURN(const auto scorer, model.Apply(blend::Context::Of(test.data)));
  return links::EvaluateAndFinish(*scorer, test, version.version, table.source(), run);
}

}  // namespace

jobs::Runners LinkJobRunners(const snapshot::Follower& graphs, const client::Client& evaluator,
                             const model_registry::LiveModels& models) {
  return {{std::string(kTrainJob),
           [&](jobs::JobRun& run) { return RunTraining(graphs, evaluator, models.registry(), run); }},
          {std::string(kSuggestJob), [&](jobs::JobRun& run) { return RunSuggesting(graphs, models, run); }},
          {std::string(kEvaluateJob), [&](jobs::JobRun& run) { return RunEvaluation(models, run); }}};
}

}  // namespace tundish::link_prediction
