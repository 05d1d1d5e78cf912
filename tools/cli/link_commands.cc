#include "tools/cli/triple_commands.h"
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
  return start.no_wait ? PrintJob(context, job) : PrintEvaluation(context, job, start.file);
}

struct Predict {
  v1::PredictLinksRequest request;
  std::string file;
};

absl::Status RunPredict(Context& context, Predict& given) {
  v1::PredictLinksResponse response;
  RETURN_IF_ERROR(AskOfGraph(context, kProcess, given.file, given.request, response));

  Sheet sheet({"row", "rank", "entity", "score", "label", "head", "relation", "tail"});
  for (const v1::LinkPrediction& prediction : response.predictions()) {
    const graph::v1::Triple& query = prediction.query();
    int rank = 0;
    for (const v1::Candidate& candidate : prediction.candidates())
      sheet.Add({prediction.row(), ++rank, candidate.name(), candidate.score(), candidate.label(),
                 query.head(), query.relation(), query.tail()});
  }
  return context.Print(sheet, &response);
}

}  // namespace

absl::Status PrintEvaluation(const Context& context, const common::v1::Job& job, const std::string& file) {
  ASSIGN_OR_RETURN(const auto evaluation, ResultOf<v1::Evaluation>(job));
  Sheet sheet({"subset", "queries", "mrr", "hits_at_1", "hits_at_3", "hits_at_10", "baseline_mrr"});
  for (const v1::RankingScores& row : evaluation.rows())
    sheet.Add({row.subset(), row.queries(), row.mrr(), row.hits_at_1(), row.hits_at_3(), row.hits_at_10(),
               row.baseline_mrr()});
  Tell(job.message());
  for (const auto& problem : evaluation.skipped_rows())
    Tell(absl::StrCat(file, " row ", problem.source_row(), " left out: ", problem.reason()));
  for (const std::string& note : evaluation.notes()) Tell(note);
  return context.Print(sheet, &evaluation);
}

void AddLinkCommands(CLI::App& app, Context& context) {
  CLI::App& links = Context::AddGroup(app, "links", "Train, use and test a model of a graph's missing links");

  const auto train = context.AddCommand(links, "train", "Train a model on the graph as it is now", RunTrain);
  v1::TrainLinkModelRequest& request = train.values.request;
  AddGraphArgument(train.app, request);
  train.app.add_option("--method", *request.mutable_method(), "How to learn [kgtbrn]");
  train.app.add_option("--valid", train.values.file,
                       "Triples to choose the settings on [a tenth of the facts]");
  AddNumber(train.app, "--seed", request, &v1::TrainLinkModelRequest::set_seed, "The random seed [0]");
  AddJobFlags(train.app, train.values);
  context.AddFileFlags(train.app);

  const auto predict = context.AddCommand(links, "predict", "Rank what would complete triples", RunPredict);
  AddGraphArgument(predict.app, predict.values.request);
  predict.app
      .add_option("FILE", predict.values.file, "Rows of head, relation, tail, each with one of them empty")
      ->required();
  AddNumber(predict.app, "--top", predict.values.request, &v1::PredictLinksRequest::set_top,
            "Answers for each row [10]");
  context.AddFileFlags(predict.app);

  AddEvaluationOptions(
      context, context.AddCommand(links, "evaluate", "Score a model on triples that it was not trained on",
                                  RunEvaluate));
}

}  // namespace tundish::cli
