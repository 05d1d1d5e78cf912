#include "tools/cli/supervisor.h"

#include <absl/strings/ascii.h>
#include <unistd.h>

#include "common/base/address.h"
#include "common/base/services.h"
#include "common/base/status.h"
#include "common/base/stop_signals.h"
#include "common/client/client.h"
#include "tools/cli/output.h"

namespace tundish::cli {
namespace {

constexpr absl::Duration kStopGrace = absl::Seconds(10);
// Large graphs are read all over, which huge pages make cheaper. The C library reads this only as a program
// starts.
constexpr const char* kHugePages = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1";
constexpr uintmax_t kMaxLogBytes = 50 << 20;

absl::Status AwaitFreePorts(const StackOptions& options, absl::Duration patience) {
  const absl::Time deadline = absl::Now() + patience;
  for (const std::string& process : options.processes) {
    for (const int port : {PortOf(process, options.port), MetricsPortOf(process, options.port)}) {
      while (!IsPortFree(port)) {
        if (absl::Now() >= deadline)
          return FailedPrecondition("port ", port, ", which ", process,
                                    " needs, is in use; choose other ports with --port");
        absl::SleepFor(absl::Milliseconds(50));
      }
    }
  }
  return absl::OkStatus();
}

std::vector<std::string> CommandOf(const std::string& process, const LocalStack& stack, int port) {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::vector<std::string> command = {folder / ("tundish-" + Dashed(process)), "--listen",
                                      Loopback(PortOf(process, port)), "--metrics",
                                      Loopback(MetricsPortOf(process, port))};
  const auto add_peer = [&](std::string_view peer) {
    command.insert(command.end(), {"--" + Dashed(peer), Loopback(PortOf(peer, port))});
  };
  if (process == "gateway") {
    std::for_each(kProcesses.begin() + 1, kProcesses.end() - 1, add_peer);
    return command;
  }
  command.insert(command.end(),
                 {"--tokens", process == "rule_miner" ? stack.miner_tokens_file() : stack.tokens_file()});
  if (process == "reasoning_evaluator") {
    add_peer("rule_miner");
    command.insert(command.end(), {"--rule-miner-token-file", stack.evaluator_token_file()});
  }
  if (process == "link_prediction") add_peer("reasoning_evaluator");
  if (process == "link_prediction" || process == "diagnosis" || process == "reasoning_evaluator") {
    add_peer("graph");
    command.insert(command.end(), {"--token-file", stack.services_token_file()});
  }
  return command;
}

// The process keeps its file open, so the file is copied and emptied rather than renamed.
void RotateIfLarge(const std::filesystem::path& log) {
  std::error_code error;
  if (std::filesystem::file_size(log, error) < kMaxLogBytes || error) return;
  std::filesystem::copy_file(log, log.string() + ".1", std::filesystem::copy_options::overwrite_existing,
                             error);
  std::filesystem::resize_file(log, 0, error);
}

}  // namespace

bool Answers(std::string_view process, int first_port) {
  const int port = PortOf(process, first_port);
  if (process == "gateway") return AcceptsConnections(port);
  const auto client = client::Client::Make(std::string(process), Loopback(port), {});
  return client.ok() && client->CheckHealth(absl::Seconds(2)).ok();
}

std::string LastLineOf(const std::filesystem::path& log) {
  const std::string text(absl::StripTrailingAsciiWhitespace(ReadFile(log).value_or("")));
  return text.substr(text.rfind('\n') + 1);
}

absl::StatusOr<std::unique_ptr<Supervisor>> Supervisor::Start(LocalStack stack, StackOptions options) {
  RETURN_IF_ERROR(MakePrivateFolder(stack.folder()));
  absl::StatusOr<FileLock> lock = FileLock::Take(stack.lock_file(), absl::ZeroDuration());
  if (absl::IsAborted(lock.status()))
    return FailedPrecondition("a stack is running in ", stack.folder().string(),
                              " already; `tundish down` stops it");
  RETURN_IF_ERROR(lock.status());
  // The processes of a supervisor that was killed may still be stopping.
  std::error_code ignored;
  const bool was_killed = std::filesystem::remove(stack.state_file(), ignored);
  RETURN_IF_ERROR(AwaitFreePorts(options, was_killed ? kStopGrace : absl::ZeroDuration()));
  RETURN_IF_ERROR(stack.Prepare());
  ASSIGN_OR_RETURN(options.database, stack.Database(options.database));

  std::unique_ptr<Supervisor> supervisor(
      new Supervisor(std::move(stack), std::move(options), *std::move(lock)));
  for (const std::string& process : supervisor->options_.processes) {
    RETURN_IF_ERROR(supervisor->Launch(supervisor->members_.emplace_back(Member{process})));
  }
  for (Member& member : supervisor->members_) RETURN_IF_ERROR(supervisor->AwaitAnswer(member));
  RETURN_IF_ERROR(supervisor->stack_.RememberDatabase(supervisor->options_.database));
  RETURN_IF_ERROR(supervisor->Announce());
  return supervisor;
}

Supervisor::~Supervisor() {
  std::error_code ignored;
  std::filesystem::remove(stack_.state_file(), ignored);
  for (Member& member : members_) {
    if (member.child) member.child->Signal(SIGTERM);
  }
  for (Member& member : members_) {
    if (member.child) member.child->Stop(SIGTERM, kStopGrace);
  }
}

absl::Status Supervisor::Launch(Member& member) {
  const std::filesystem::path log = stack_.LogOf(member.process);
  member.started = absl::Now();
  // In the environment, a password in the URL is hidden from other users.
  ASSIGN_OR_RETURN(Subprocess child,
                   Subprocess::Start({.arguments = CommandOf(member.process, stack_, options_.port),
                                      .environment = {"TUNDISH_DATABASE=" + options_.database, kHugePages},
                                      .output = log,
                                      .errors = log,
                                      .orphan_signal = SIGTERM,
                                      .own_group = true}));
  member.child.emplace(std::move(child));
  return absl::OkStatus();
}

absl::Status Supervisor::AwaitAnswer(Member& member) {
  const std::filesystem::path log = stack_.LogOf(member.process);
  while (!Answers(member.process, options_.port)) {
    if (member.child->Wait(absl::ZeroDuration()) || absl::Now() > member.started + absl::Minutes(2)) {
      return FailedPrecondition(member.process, " did not start; ", log.string(),
                                " ends with: ", LastLineOf(log));
    }
    if (StopSignalled(absl::Milliseconds(20))) return absl::CancelledError("stopped");
  }
  return absl::OkStatus();
}

absl::Status Supervisor::Announce() const {
  RunningStack running{.port = options_.port, .supervisor_pid = getpid()};
  for (const Member& member : members_) running.pids[member.process] = member.child ? member.child->pid() : 0;
  return stack_.Announce(running);
}

void Supervisor::RunUntilStopped() {
  while (!StopSignalled(absl::Milliseconds(100))) {
    for (Member& member : members_) {
      RotateIfLarge(stack_.LogOf(member.process));
      absl::Status status;
      if (const auto exit_status = member.child ? member.child->Wait(absl::ZeroDuration()) : std::nullopt) {
        Tell(absl::StrCat(member.process, " ended with status ", *exit_status, "; starting it again"));
        member.child.reset();
        const bool died_young = absl::Now() - member.started < member.pause + absl::Seconds(2);
        member.pause = died_young ? std::min(2 * member.pause + absl::Milliseconds(200), absl::Seconds(10))
                                  : absl::ZeroDuration();
      } else if (!member.child && absl::Now() > member.started + member.pause) {
        status = Launch(member);
        if (!status.ok()) member.pause = absl::Seconds(10);
      } else {
        continue;
      }
      status.Update(Announce());
      if (!status.ok()) Tell(status.message());
    }
  }
}

}  // namespace tundish::cli
