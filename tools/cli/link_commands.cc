#include "tools/cli/job_start.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = link_prediction::v1;

constexpr std::string_view kProcess = "link_prediction";

absl::Status RunTrain(Context& context, JobStart<v1::TrainLinkModelRequest>& start) {
  return RunTraining<v1::TrainLinkModelResponse>(context, kProcess, start);
}

absl::Status RunEvaluate(Context& context, JobStart<v1::EvaluateLinkModelRequest>& start) {
  ASSIGN_OR_RETURN(const common::v1::Job job,
                   RunJob<v1::EvaluateLinkModelResponse>(context, kProcess, start));
  if (start.no_wait) return PrintJob(context, job);
  ASSIGN_OR_RETURN(const auto evaluation, ResultOf<v1::Evaluation>(job));
  Sheet sheet({"subset", "queries", "mrr", "hits_at_1", "hits_at_3", "hits_at_10", "baseline_mrr"});
  for (const v1::RankingScores& row : evaluation.rows())
    sheet.Add({row.subset(), row.queries(), row.mrr(), row.hits_at_1(), row.hits_at_3(), row.hits_at_10(),
               row.baseline_mrr()});
  Tell(job.message());
  for (const auto& problem : evaluation.skipped_rows())
    Tell(absl::StrCat(start.file, " row ", problem.source_row(), " left out: ", problem.reason()));
  for (const std::string& note : evaluation.notes()) Tell(note);
  return context.Print(sheet, &evaluation);
}

struct Predict {
  v1::PredictLinksRequest request;
  std::string file;
};

absl::Status RunPredict(Context& context, Predict& given) {
  ASSIGN_OR_RETURN(const Table table, context.ReadFile(given.file));
  if (table.rows() == 0) return InvalidArgument(given.file, " has no rows");
  table.ToProto(*given.request.mutable_table());
  ASSIGN_OR_RETURN(const int revision, context.LatestRevision(given.request.graph()));
  given.request.set_min_revision(revision);
  v1::PredictLinksResponse response;
  RETURN_IF_ERROR(context.Call(kProcess, given.request, response));

  Sheet sheet({"row", "rank", "entity", "score", "label", "head", "relation", "tail"});
  int unanswered = 0;
  for (const v1::LinkPrediction& prediction : response.predictions()) {
    if (!prediction.error().empty()) {
      ++unanswered;
      Tell(absl::StrCat("Row ", prediction.row(), " has no answer: ", prediction.error()));
    }
    const graph::v1::Triple& query = prediction.query();
    int rank = 0;
    for (const v1::Candidate& candidate : prediction.candidates())
      sheet.Add({prediction.row(), ++rank, candidate.name(), candidate.score(), candidate.label(),
                 query.head(), query.relation(), query.tail()});
  }
  RETURN_IF_ERROR(RowsFailed(unanswered, response.predictions_size()));
  Tell(absl::StrCat("Inferred by model version ", response.model_version(), "; what graph revision ",
                    response.graph_revision(), " records is left out."));
  return context.Print(sheet, &response);
}

template <typename Request>
void AddJobOptions(Context& context, const Context::Command<JobStart<Request>>& command) {
  AddGraphArgument(command.app, command.values.request);
  command.app.add_flag("--no-wait", command.values.no_wait, "Print the job and leave it running");
  context.AddFileFlags(command.app);
}

}  // namespace

void AddLinkCommands(CLI::App& app, Context& context) {
  CLI::App& links = Context::AddGroup(app, "links", "Train, use and test a model of a graph's missing links");

  const auto train = context.AddCommand(links, "train", "Train a model on the graph as it is now", RunTrain);
  v1::TrainLinkModelRequest& request = train.values.request;
  AddJobOptions(context, train);
  train.app.add_option("--method", *request.mutable_method(), "How to learn [kgtbrn]");
  train.app.add_option("--valid", train.values.file,
                       "Triples to choose the settings on [a tenth of the facts]");
  AddNumber(train.app, "--seed", request, &v1::TrainLinkModelRequest::set_seed, "The random seed [0]");
  train.app.add_flag_callback(
      "--no-promote", [&request] { request.set_no_promote(true); }, "Keep the new version from going live");

  const auto predict = context.AddCommand(links, "predict", "Rank what would complete triples", RunPredict);
  AddGraphArgument(predict.app, predict.values.request);
  predict.app
      .add_option("FILE", predict.values.file, "Rows of head, relation, tail, each with one of them empty")
      ->required();
  AddNumber(predict.app, "--top", predict.values.request, &v1::PredictLinksRequest::set_top,
            "Answers for each row [10]");
  context.AddFileFlags(predict.app);

  const auto evaluate = context.AddCommand(
      links, "evaluate", "Score a model on triples that it was not trained on", RunEvaluate);
  AddJobOptions(context, evaluate);
  evaluate.app.add_option("FILE", evaluate.values.file, "Rows of head, relation, tail")->required();
  AddNumber(evaluate.app, "--model-version", evaluate.values.request,
            &v1::EvaluateLinkModelRequest::set_version, "[the live one]");
}

}  // namespace tundish::cli
