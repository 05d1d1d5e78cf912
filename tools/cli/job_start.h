// Commands that upload a file and start a job.
#pragma once

#include "tools/cli/commands.h"

namespace tundish::cli {

template <typename Request>
struct JobStart {
  Request request;
  // May be empty.
  std::string file;
  bool no_wait = false;
};

// Of a command that trains.
template <typename Request>
void AddJobFlags(CLI::App& app, JobStart<Request>& start) {
  AddSwitch(app, "--no-promote", start.request, &Request::set_no_promote,
            "Keep the new version from going live");
  app.add_flag("--no-wait", start.no_wait, "Print the job and return");
}

// Returns the job once it has succeeded, or at once with --no-wait.
template <typename Response, typename Request>
absl::StatusOr<common::v1::Job> RunJob(const Context& context, std::string_view process,
                                       const JobStart<Request>& start) {
  Response response;
  RETURN_IF_ERROR(context.Upload(process, start.request, start.file, response));
  if (start.no_wait) return response.job();
  return WaitForJob(context, response.job());
}

template <typename Result>
absl::StatusOr<Result> ResultOf(const common::v1::Job& job) {
  Result result;
  if (!job.result().UnpackTo(&result))
    return absl::InternalError(absl::StrCat(job.name(), " has no readable result"));
  return result;
}

template <typename Response, typename Request>
absl::Status RunTraining(const Context& context, std::string_view process, const JobStart<Request>& start) {
  ASSIGN_OR_RETURN(const common::v1::Job job, RunJob<Response>(context, process, start));
  if (start.no_wait) return PrintJob(context, job);
  ASSIGN_OR_RETURN(const auto version, ResultOf<common::v1::ModelVersion>(job));
  Tell(job.message());
  return PrintModelCard(context, version);
}

}  // namespace tundish::cli
