#include "tests/support/stack.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include "common/base/services.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/token_file.h"

namespace tundish::test {
namespace {

// Whatever the developer's shell says about another stack must not reach this one.
std::vector<std::string> EnvironmentOf(const std::filesystem::path& data) {
  return {"TUNDISH_DATA=" + data.string(), "TUNDISH_DATABASE=", "TUNDISH_TOKEN=", "TUNDISH_CONFIG="};
}

}  // namespace

absl::StatusOr<Ran> RunProgram(std::vector<std::string> arguments, std::vector<std::string> environment) {
  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Make());
  const SubprocessOptions options{.arguments = std::move(arguments),
                                  .environment = std::move(environment),
                                  .output = folder.path() / "output",
                                  .errors = folder.path() / "errors"};
  ASSIGN_OR_RETURN(Subprocess program, Subprocess::Start(options));
  Ran ran{.status = *program.Wait(absl::InfiniteDuration())};
  ASSIGN_OR_RETURN(ran.output, ReadFile(options.output));
  ASSIGN_OR_RETURN(ran.errors, ReadFile(options.errors));
  return ran;
}

absl::StatusOr<std::unique_ptr<Stack>> Stack::Start(std::vector<std::string> flags) {
  ASSIGN_OR_RETURN(TemporaryFolder folder, TemporaryFolder::Make());
  ASSIGN_OR_RETURN(FreePorts ports, FreePorts::Reserve());
  std::unique_ptr<Stack> stack(new Stack(std::move(folder), std::move(ports), std::move(flags)));
  RETURN_IF_ERROR(stack->Restart());
  return stack;
}

Stack::~Stack() {
  if (supervisor_) supervisor_->Stop(SIGTERM, absl::Seconds(30));
}

absl::Status Stack::Restart() {
  if (supervisor_) supervisor_->Stop(SIGTERM, absl::Seconds(30));
  const std::filesystem::path log = folder() / "up.log";
  std::filesystem::remove(log);
  std::vector<std::string> arguments = {"tundish", "up", "--port", absl::StrCat(port())};
  arguments.insert(arguments.end(), flags_.begin(), flags_.end());
  ASSIGN_OR_RETURN(Subprocess up, Subprocess::Start({.arguments = arguments,
                                                     .environment = EnvironmentOf(data()),
                                                     .output = log,
                                                     .errors = log,
                                                     .orphan_signal = SIGTERM}));
  supervisor_.emplace(std::move(up));
  while (!absl::StrContains(ReadFile(log).value_or(""), "#token=")) {
    if (supervisor_->Wait(absl::Milliseconds(10))) return FailedPrecondition(ReadFile(log).value_or(""));
  }
  return absl::OkStatus();
}

absl::StatusOr<Ran> Stack::Try(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "tundish");
  return RunProgram(std::move(arguments), EnvironmentOf(data()));
}

absl::StatusOr<std::string> Stack::Run(std::vector<std::string> arguments) const {
  ASSIGN_OR_RETURN(Ran ran, Try(std::move(arguments)));
  if (ran.status != 0) return FailedPrecondition("status ", ran.status, ": ", ran.errors);
  return std::move(ran.output);
}

absl::StatusOr<std::string> Stack::TokenFor(std::string_view process) const {
  return ReadTokenFile(data() / (process == "rule_miner" ? "evaluator.token" : "admin.token"));
}

absl::StatusOr<client::Client> Stack::Connect(std::string_view process) const {
  ASSIGN_OR_RETURN(const std::string token, TokenFor(process));
  return client::Client::Make(std::string(process), Loopback(PortOf(process, port())), {.token = token});
}

absl::StatusOr<int> Stack::PidOf(std::string_view process) const {
  ASSIGN_OR_RETURN(const Ran status, Try({"status", "--format", "csv"}));
  for (const std::string_view line : absl::StrSplit(status.output, '\n')) {
    const std::vector<std::string_view> cells = absl::StrSplit(line, ',');
    int pid = 0;
    if (cells[0] == process) return absl::SimpleAtoi(cells[2], &pid) ? pid : 0;
  }
  return absl::NotFoundError(status.errors);
}

}  // namespace tundish::test
