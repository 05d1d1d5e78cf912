// up, down, status and demo.
#include <unistd.h>

#include "common/base/periodic.h"
#include "common/base/services.h"
#include "common/base/stop_signals.h"
#include "tools/cli/demo/demo.h"
#include "tools/cli/supervisor.h"

namespace tundish::cli {
namespace {

struct Nothing {};

struct Up {
  StackOptions stack = {.port = kDefaultPort};
  bool detach = false;
  bool quiet = false;
  bool demo = false;
  bool play = false;
};

absl::Status Welcome(Context& context, const Up& up) {
  if (up.demo) RETURN_IF_ERROR(LoadDemo(context));
  const LocalStack stack = context.local_stack();
  ASSIGN_OR_RETURN(const std::string link, stack.ConsoleLink(up.stack.port));
  Sheet sheet({"console", "data"});
  sheet.Add({link, stack.folder().native()});
  return context.Print(sheet, nullptr,
                       absl::StrCat("Tundish is up, with its data in ", stack.folder().string(), ". ",
                                    up.detach ? "`tundish down`" : "Ctrl-C",
                                    " stops it.\nThis link logs in as admin:\n\n  ", link, "\n\n"));
}

absl::Status Detach(Context& context, const Up& up) {
  const LocalStack stack = context.local_stack();
  const std::filesystem::path log = stack.LogOf("supervisor");
  RETURN_IF_ERROR(MakePrivateFolder(stack.folder()));
  RETURN_IF_ERROR(MakePrivateFolder(log.parent_path()));
  ASSIGN_OR_RETURN(
      Subprocess supervisor,
      Subprocess::Start(
          {.arguments = {std::filesystem::read_symlink("/proc/self/exe"), "up", "--quiet", "--data",
                         stack.folder(), "--port", absl::StrCat(up.stack.port), "--only",
                         absl::StrJoin(up.stack.processes, ","), up.play ? "--play" : "--play=false"},
           .environment = {"TUNDISH_DATABASE=" + up.stack.database},
           .output = log,
           .errors = log,
           .orphan_signal = 0,
           .own_session = true}));
  while (stack.Running().value_or(RunningStack()).supervisor_pid != supervisor.pid()) {
    if (supervisor.Wait(absl::Milliseconds(10)))
      return FailedPrecondition(absl::StripPrefix(LastLineOf(log), "tundish: "));
  }
  supervisor.Detach();
  return Welcome(context, up);
}

absl::Status RunUp(Context& context, Up& up) {
  if (context.is_remote())
    return InvalidArgument("`tundish up` starts a local stack; leave out --server and --address");
  if (up.stack.processes.empty()) up.stack.processes.assign(kProcesses.begin(), kProcesses.end());
  if (up.detach) return Detach(context, up);
  HoldStopSignals();
  ASSIGN_OR_RETURN(const auto supervisor, Supervisor::Start(context.local_stack(), up.stack));
  if (!up.quiet) RETURN_IF_ERROR(Welcome(context, up));
  // A closed terminal or pipe must not end the supervisor before it has stopped its processes.
  std::signal(SIGPIPE, SIG_IGN);
  std::optional<Periodic> playing;
  // A heat that meets a service which is down is played again, or does without that service's answers.
  if (up.play) playing.emplace(absl::Seconds(20), [&] { PlayDemoHeat(context).IgnoreError(); });
  supervisor->RunUntilStopped();
  return absl::OkStatus();
}

absl::Status RunDown(Context& context, Nothing&) {
  if (context.is_remote())
    return InvalidArgument("`tundish down` stops a local stack; leave out --server and --address");
  const LocalStack stack = context.local_stack();
  const absl::StatusOr<RunningStack> running = stack.Running();
  if (running.ok()) {
    kill(running->supervisor_pid, SIGTERM);
    RETURN_IF_ERROR(FileLock::Take(stack.lock_file(), absl::Minutes(1)).status());
  }
  Sheet sheet({"data", "state"});
  sheet.Add({stack.folder().native(), "stopped"});
  return context.Print(
      sheet, nullptr,
      running.ok() ? "Stopped.\n" : absl::StrCat("No stack is running in ", stack.folder().string(), ".\n"));
}

absl::Status RunStatus(Context& context, Nothing&) {
  RunningStack running;
  if (!context.is_remote()) {
    ASSIGN_OR_RETURN(running, context.local_stack().Running());
  }
  Sheet sheet({"service", "address", "pid", "state"});
  absl::Status all;
  for (const std::string_view process : kProcesses) {
    const auto pid = running.pids.find(std::string(process));
    // A remote gateway is asked over HTTP, at /healthz.
    if (context.is_remote() ? process == "gateway" : pid == running.pids.end()) continue;
    ASSIGN_OR_RETURN(const client::Client client, context.Connect(process));
    const bool serving =
        context.is_remote() ? client.CheckHealth(absl::Seconds(5)).ok() : Answers(process, running.port);
    if (!serving) all = absl::UnavailableError(absl::StrCat(process, " is not serving"));
    sheet.Add({process, client.address(),
               pid == running.pids.end() || pid->second == 0 ? Cell("") : Cell(pid->second),
               serving ? "serving" : "down"});
  }
  RETURN_IF_ERROR(context.Print(sheet));
  return all;
}

absl::Status RunDemo(Context& context, Nothing&) { return LoadDemo(context); }

}  // namespace

void AddStackCommands(CLI::App& app, Context& context) {
  const auto [command, up] =
      context.AddCommand(app, "up", "Start the services on this machine, and restart any that dies", RunUp);
  command.add_option("--port", up.stack.port, "The gateway's port; the services take the next ones")
      ->capture_default_str()
      ->check(CLI::Range(1, 65500));
  command
      .add_option("--database", up.stack.database,
                  "A postgresql:// URL or a folder; remembered [the --data folder]")
      ->envname("TUNDISH_DATABASE");
  command.add_option("--only", up.stack.processes, "Start only these")
      ->delimiter(',')
      ->check(CLI::IsMember(std::vector<std::string>(kProcesses.begin(), kProcesses.end())));
  command.add_flag("--detach", up.detach, "Run in the background until `tundish down`");
  command.add_flag("--demo", up.demo, "Also do what `tundish demo` does");
  command.add_flag("--play", up.play,
                   "Add a simulated heat to the demo's every 20 seconds, up to 2,000 of them");
  command.add_flag("--quiet", up.quiet, "Print no link")->excludes("--demo", "--detach");
  context.AddCommand(app, "down", "Stop a local stack", RunDown);
  context.AddCommand(app, "status", "Show whether each service answers", RunStatus);
  context.AddCommand(app, "demo", "Load the demo's graphs and its simulated plant, and start training",
                     RunDemo);
}

}  // namespace tundish::cli
