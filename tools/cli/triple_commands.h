// What the commands of link models and of rules have in common.
#pragma once

#include "tools/cli/job_start.h"

namespace tundish::cli {

// Tells of the rows that have an error, and fails if all do.
template <typename Rows>
absl::Status TellUnanswered(const Rows& rows) {
  int unanswered = 0;
  for (const auto& row : rows) {
    if (row.error().empty()) continue;
    ++unanswered;
    Tell(absl::StrCat("Row ", row.row(), " has no answer: ", row.error()));
  }
  return unanswered == 0 ? absl::OkStatus() : RowsFailed(unanswered, rows.size());
}

// Sends a file of queries to the graph's latest revision, and tells of the rows that have no answer.
template <typename Request, typename Response>
absl::Status AskOfGraph(const Context& context, std::string_view process, const std::string& file,
                        Request& request, Response& response) {
  ASSIGN_OR_RETURN(const Table table, context.ReadFile(file));
  table.ToProto(*request.mutable_table());
  ASSIGN_OR_RETURN(const int revision, context.LatestRevision(request.graph()));
  request.set_min_revision(revision);
  RETURN_IF_ERROR(context.Call(process, request, response));
  RETURN_IF_ERROR(TellUnanswered(response.predictions()));
  Tell(absl::StrCat("Inferred by model version ", response.model_version(), "; what graph revision ",
                    response.graph_revision(), " records is left out."));
  return absl::OkStatus();
}

// The result of a job that evaluated on `file`.
absl::Status PrintEvaluation(const Context& context, const common::v1::Job& job, const std::string& file);

template <typename Request, typename Response, const std::string_view& Process>
void AddEvaluateCommand(Context& context, CLI::App& group, const std::string& description) {
  const auto run = +[](Context& context, JobStart<Request>& start) -> absl::Status {
    ASSIGN_OR_RETURN(const common::v1::Job job, RunJob<Response>(context, Process, start));
    return start.no_wait ? PrintJob(context, job) : PrintEvaluation(context, job, start.file);
  };
  const auto [app, start] = context.AddCommand(group, "evaluate", description, run);
  AddGraphArgument(app, start.request);
  app.add_option("FILE", start.file, "Rows of head, relation, tail")->required();
  AddNumber(app, "--model-version", start.request, &Request::set_version, "[the live one]");
  app.add_flag("--no-wait", start.no_wait, "Print the job and return");
  context.AddFileFlags(app);
}

}  // namespace tundish::cli
