#include "common/base/text.h"
#include "tools/cli/knowledge/proposing.h"
#include "tools/cli/triple_commands.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = link_prediction::v1;

constexpr std::string_view kProcess = "link_prediction";

absl::Status RunTrain(Context& context, JobStart<v1::TrainLinkModelRequest>& start) {
  return RunTraining<v1::TrainLinkModelResponse>(context, kProcess, start);
}

template <typename Explained>
std::string Why(const Explained& link) {
  return absl::StrJoin(link.reasons(), " ",
                       [](std::string* out, const v1::Reason& reason) { out->append(reason.text()); });
}

// A line for a link, and one for each of its reasons.
template <typename Explained>
std::string Lines(int rank, std::string_view link, double probability, const Explained& explained) {
  std::string text = absl::StrFormat("%3d. %s  [%s]\n", rank, Printable(link), ChanceText(probability));
  for (const v1::Reason& reason : explained.reasons())
    absl::StrAppend(&text, "       ", Printable(reason.text()), "\n");
  return text;
}

struct Predict {
  v1::PredictLinksRequest request;
  std::string file;
};

absl::Status RunPredict(Context& context, Predict& given) {
  v1::PredictLinksResponse response;
  RETURN_IF_ERROR(AskOfGraph(context, kProcess, given.file, given.request, response));

  Sheet sheet({"row", "rank", "entity", "score", "label", "head", "relation", "tail", "why"});
  std::string text;
  for (const v1::LinkPrediction& prediction : response.predictions()) {
    const graph::v1::Triple& query = prediction.query();
    if (!prediction.note().empty()) Tell(absl::StrCat("Row ", prediction.row(), ": ", prediction.note()));
    if (prediction.candidates().empty()) continue;
    const auto part = [](const std::string& name) { return name.empty() ? "?" : Printable(name); };
    absl::StrAppend(&text, "Row ", prediction.row(), ": ", part(query.head()), " · ", part(query.relation()),
                    " · ", part(query.tail()), "\n");
    for (int rank = 0; const v1::Candidate& candidate : prediction.candidates()) {
      sheet.Add({prediction.row(), ++rank, candidate.name(), candidate.score(), candidate.label(),
                 query.head(), query.relation(), query.tail(), Why(candidate)});
      text += Lines(rank, candidate.label().empty() ? candidate.name() : candidate.label(), candidate.score(),
                    candidate);
    }
  }
  return context.Print(sheet, &response, text);
}

struct Suggest {
  v1::SuggestLinksRequest request;
  bool propose = false;
};

absl::Status RunSuggest(Context& context, Suggest& given) {
  v1::SuggestLinksResponse started;
  RETURN_IF_ERROR(context.Call(kProcess, given.request, started));
  ASSIGN_OR_RETURN(const common::v1::Job job, WaitForJob(context, started.job()));
  ASSIGN_OR_RETURN(const auto found, ResultOf<v1::Suggestions>(job));
  Sheet sheet({"rank", "head", "relation", "tail", "probability", "why"});
  std::string text;
  std::vector<graph::v1::ProposedFact> proposals;
  for (int rank = 0; const v1::Suggestion& suggestion : found.suggestions()) {
    const graph::v1::Fact& fact = suggestion.fact();
    sheet.Add({++rank, fact.head().name(), fact.relation(), fact.tail().name(), suggestion.probability(),
               Why(suggestion)});
    text += Lines(
        rank, absl::StrCat(DisplayName(fact.head()), " · ", fact.relation(), " · ", DisplayName(fact.tail())),
        suggestion.probability(), suggestion);
    graph::v1::ProposedFact& proposal = proposals.emplace_back();
    proposal.mutable_triple()->set_head(fact.head().name());
    proposal.mutable_triple()->set_relation(fact.relation());
    proposal.mutable_triple()->set_tail(fact.tail().name());
    proposal.set_origin(graph::v1::ORIGIN_LINK_PREDICTION);
    proposal.set_score(suggestion.probability());
    proposal.set_why(Why(suggestion));
  }
  Tell(absl::StrCat("Inferred by model version ", found.model_version(), " for graph revision ",
                    found.graph_revision(), ", and confirmed by no one."));
  for (const std::string& note : found.notes()) Tell(note);
  RETURN_IF_ERROR(context.Print(sheet, &found, text));
  return given.propose ? Propose(context, given.request.graph(), proposals) : absl::OkStatus();
}

struct Score {
  v1::ScoreTriplesRequest request;
  std::string file;
};

absl::Status RunScore(Context& context, Score& given) {
  if (!given.file.empty()) {
    ASSIGN_OR_RETURN(const Table table, context.ReadFile(given.file));
    table.ToProto(*given.request.mutable_table());
  }
  ASSIGN_OR_RETURN(const int revision, context.LatestRevision(given.request.graph()));
  given.request.set_min_revision(revision);
  v1::ScoreTriplesResponse response;
  RETURN_IF_ERROR(context.Call(kProcess, given.request, response));
  RETURN_IF_ERROR(TellUnanswered(response.triples()));
  Sheet sheet({given.file.empty() ? "rank" : "row", "head", "relation", "tail", "plausibility", "sources",
               "held_out"});
  for (const v1::ScoredTriple& scored : response.triples()) {
    const graph::v1::Fact& fact = scored.fact();
    if (scored.error().empty())
      sheet.Add({scored.row(), fact.head().name(), fact.relation(), fact.tail().name(), scored.plausibility(),
                 fact.source_count(), scored.held_out() ? "yes" : "no"});
  }
  for (const std::string& note : response.notes()) Tell(note);
  return context.Print(sheet, &response);
}

// Seconds, or a time with its unit, such as 5m.
std::string ToSeconds(std::string& text) {
  absl::Duration time;
  if (!absl::ParseDuration(text, &time) && !absl::ParseDuration(text + "s", &time))
    return "give seconds, or a time such as 90s, 5m or 2h";
  if (time < absl::Seconds(1)) return "give at least a second";
  text = absl::StrCat(absl::ToInt64Seconds(time));
  return "";
}

}  // namespace

CardLines LinkCardLines(const common::v1::ModelCard& model_card) {
  v1::LinkModelCard card;
  if (!model_card.details().UnpackTo(&card)) return {};
  std::vector<std::string> members, bins;
  for (const v1::MemberScore& member : card.members())
    members.push_back(absl::StrFormat("%s %.3f", member.name(), member.mrr()));
  for (const v1::ReliabilityBin& bin : card.reliability())
    bins.push_back(absl::StrFormat("%.2f → %.2f (%d)", bin.probability(), bin.observed(), bin.answers()));
  return {
      {"members", members.empty() ? "" : "MRR of " + absl::StrJoin(members, ", ")},
      {"reliable", bins.empty() ? "" : "probability → share right (answers): " + absl::StrJoin(bins, ", ")}};
}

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
  train.app.add_option("--method", *request.mutable_method(),
                       "blend, or kgtbrn for that network alone [blend]");
  AddNumber(train.app, "--time-budget", request, &v1::TrainLinkModelRequest::set_time_budget_seconds,
            "Keep the best so far after this long, such as 90s or 5m [25m]")
      ->transform(CLI::Validator(ToSeconds, ""))
      ->type_name("TIME");
  train.app.add_option("--device", *request.mutable_device(), "auto, cpu or cuda [auto]");
  AddSwitch(train.app, "--no-labels", request, &v1::TrainLinkModelRequest::set_no_labels,
            "Learn from the structure alone");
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
  AddSwitch(predict.app, "--no-reasons", predict.values.request, &v1::PredictLinksRequest::set_no_reasons,
            "Leave out why, which is quicker");
  context.AddFileFlags(predict.app);

  const auto suggest =
      context.AddCommand(links, "suggest", "The likeliest facts that the graph lacks", RunSuggest);
  AddGraphArgument(suggest.app, suggest.values.request);
  AddNumber(suggest.app, "--top", suggest.values.request, &v1::SuggestLinksRequest::set_top, "How many [50]");
  suggest.app.add_option("--relation", *suggest.values.request.mutable_relation(),
                         "Only facts with this relation");
  suggest.app.add_flag("--propose", suggest.values.propose, "Send them to the review queue");

  const auto score = context.AddCommand(
      links, "score", "How plausible triples are, or which recorded facts are least so", RunScore);
  AddGraphArgument(score.app, score.values.request);
  score.app.add_option("FILE", score.values.file, "Rows of head, relation, tail [the graph's facts]");
  AddNumber(score.app, "--top", score.values.request, &v1::ScoreTriplesRequest::set_top,
            "Without a file, how many [50]");
  context.AddFileFlags(score.app);

  AddEvaluateCommand<v1::EvaluateLinkModelRequest, v1::EvaluateLinkModelResponse, kProcess>(
      context, links, "Score a model on triples that it was not trained on");
}

}  // namespace tundish::cli
