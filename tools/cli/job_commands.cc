#include <unistd.h>

#include <indicators/progress_bar.hpp>

#include "common/base/enum_words.h"
#include "common/base/services.h"
#include "common/base/text.h"
#include "tools/cli/commands.h"

namespace tundish::cli {
namespace {

namespace v1 = common::v1;

Sheet SheetOf(const google::protobuf::RepeatedPtrField<v1::Job>& jobs) {
  Sheet sheet({"name", "kind", "subject", "state", "percent", "creator", "created", "message"});
  for (const v1::Job& job : jobs) {
    sheet.Add({job.name(), job.kind(), job.subject(), EnumWord(job.state()),
               std::round(100 * job.progress().fraction()), job.creator(), TimeText(job.create_time()),
               job.has_end_time() ? job.message() : job.progress().stage()});
  }
  return sheet;
}

absl::StatusOr<std::string_view> ProcessOf(std::string_view job) {
  for (const std::string_view process : kTrainingProcesses) {
    if (job.starts_with(absl::StrCat(process, "/jobs/"))) return process;
  }
  return InvalidArgument(Quoted(job), " is not a job's name, such as link_prediction/jobs/17");
}

absl::StatusOr<v1::Job> GetJob(const Context& context, const v1::GetJobRequest& request) {
  ASSIGN_OR_RETURN(const std::string_view process, ProcessOf(request.name()));
  v1::GetJobResponse response;
  RETURN_IF_ERROR(context.Call(process, request, response));
  return response.job();
}

absl::Status RunList(Context& context, v1::ListJobsRequest& request) {
  v1::ListJobsResponse response;
  for (const std::string_view process : context.Started(kTrainingProcesses))
    RETURN_IF_ERROR(context.CallAllPages(process, request, response));
  return context.Print(SheetOf(response.jobs()), &response);
}

absl::Status RunShow(Context& context, v1::GetJobRequest& request) {
  ASSIGN_OR_RETURN(const v1::Job job, GetJob(context, request));
  return PrintJob(context, job);
}

absl::Status RunWait(Context& context, v1::GetJobRequest& request) {
  ASSIGN_OR_RETURN(v1::Job job, GetJob(context, request));
  ASSIGN_OR_RETURN(job, WaitForJob(context, job));
  return PrintJob(context, job);
}

absl::Status RunCancel(Context& context, v1::CancelJobRequest& request) {
  ASSIGN_OR_RETURN(const std::string_view process, ProcessOf(request.name()));
  v1::CancelJobResponse response;
  RETURN_IF_ERROR(context.Call(process, request, response));
  return PrintJob(context, response.job());
}

}  // namespace

absl::Status PrintJob(const Context& context, const v1::Job& job) {
  google::protobuf::RepeatedPtrField<v1::Job> jobs;
  *jobs.Add() = job;
  return context.Print(SheetOf(jobs), &job);
}

absl::StatusOr<v1::Job> WaitForJob(const Context& context, v1::Job job) {
  namespace option = indicators::option;
  ASSIGN_OR_RETURN(const std::string_view process, ProcessOf(job.name()));
  ASSIGN_OR_RETURN(const client::Client client, context.Connect(process));
  v1::GetJobRequest request;
  request.set_name(job.name());
  std::optional<indicators::ProgressBar> bar;
  const absl::Time start = absl::Now();
  bool told = false;
  while (!job.has_end_time()) {
    const absl::Duration waited = absl::Now() - start;
    if (waited > absl::Seconds(1) && !std::exchange(told, true)) {
      Tell(absl::StrCat("Waiting for ", job.name(), ". It goes on if you press Ctrl-C."));
      if (isatty(STDERR_FILENO) != 0)
        bar.emplace(option::BarWidth{24}, option::ShowPercentage{true}, option::Stream{std::cerr});
    }
    if (bar) {
      const std::string stage = job.state() == v1::JOB_STATE_QUEUED ? "queued" : job.progress().stage();
      bar->set_option(option::PostfixText{Printable(Abbreviated(stage, 44))});
      bar->set_progress(std::min(99.0, 100 * job.progress().fraction()));
    }
    absl::SleepFor(std::clamp(waited / 10, absl::Milliseconds(20), absl::Milliseconds(300)));
    v1::GetJobResponse response;
    const absl::Status status = client.Call(request, response, {.retry_for = absl::Minutes(1)});
    if (!status.ok())
      return WithContext(status,
                         absl::StrCat("lost sight of ", job.name(), ", which goes on when its service does"));
    job = response.job();
  }
  if (bar) std::cerr << "\r\x1B[K";
  if (job.state() == v1::JOB_STATE_SUCCEEDED) return job;
  return FailedPrecondition(job.name(), job.state() == v1::JOB_STATE_FAILED ? " failed: " : " was ",
                            job.message());
}

void AddJobCommands(CLI::App& app, Context& context) {
  CLI::App& jobs = Context::AddGroup(app, "jobs", "Follow and cancel background work");
  const auto list = context.AddCommand(jobs, "list", "Jobs, newest first", RunList);
  list.app.add_option("SUBJECT", *list.values.mutable_subject(), "Only the jobs on this graph or model");
  const auto add = [&](const std::string& name, const std::string& description, auto run) {
    const auto command = context.AddCommand(jobs, name, description, run);
    command.app.add_option("JOB", *command.values.mutable_name(), "Such as link_prediction/jobs/17")
        ->required();
  };
  add("show", "One job; --format json has its loss curve and result", RunShow);
  add("wait", "Wait for a job's end; fails unless the job succeeds", RunWait);
  add("cancel", "Stop a job", RunCancel);
}

}  // namespace tundish::cli
