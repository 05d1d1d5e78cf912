#include "tools/cli/local_stack.h"

#include <sstream>

#include "common/base/files.h"
#include "common/base/services.h"
#include "common/base/status.h"
#include "common/base/token_file.h"
#include "common/server/tokens.h"

namespace tundish::cli {
namespace {

std::filesystem::path DefaultFolder() {
  const std::string_view data_home = absl::NullSafeStringView(std::getenv("XDG_DATA_HOME"));
  const std::filesystem::path home = absl::NullSafeStringView(std::getenv("HOME"));
  return (data_home.empty() ? home / ".local/share" : data_home) / "tundish";
}

}  // namespace

LocalStack::LocalStack(const std::string& folder)
    : folder_(std::filesystem::absolute(folder.empty() ? DefaultFolder() : std::filesystem::path(folder))) {}

std::filesystem::path LocalStack::LogOf(std::string_view process) const {
  return folder_ / "logs" / absl::StrCat(process, ".log");
}

absl::Status LocalStack::Prepare() const {
  RETURN_IF_ERROR(MakePrivateFolder(folder_));
  RETURN_IF_ERROR(MakePrivateFolder(folder_ / "logs"));
  // Without the hashes, neither token is of use.
  std::error_code ignored;
  if (!std::filesystem::exists(tokens_file())) std::filesystem::remove(services_token_file(), ignored);
  RETURN_IF_ERROR(server::EnsureToken(tokens_file(), admin_token_file(),
                                      {.name = "admin", .role = common::v1::ROLE_ADMIN}));
  RETURN_IF_ERROR(server::EnsureToken(tokens_file(), services_token_file(),
                                      {.name = "services", .role = common::v1::ROLE_READER}));
  return server::EnsureToken(miner_tokens_file(), evaluator_token_file(),
                             {.name = "evaluator", .role = common::v1::ROLE_EDITOR});
}

absl::StatusOr<std::string> LocalStack::Database(const std::string& given) const {
  if (!given.empty())
    return given.find("://") == std::string::npos ? std::filesystem::absolute(given).string() : given;
  absl::StatusOr<std::string> remembered = ReadFile(folder_ / "database");
  return absl::IsNotFound(remembered.status()) || (remembered.ok() && remembered->empty()) ? folder_.string()
                                                                                           : remembered;
}

absl::Status LocalStack::RememberDatabase(const std::string& database) const {
  // The folder may be moved or copied, and its own stores go with it.
  return WritePrivateFile(folder_ / "database", database == folder_ ? "" : database);
}

absl::StatusOr<RunningStack> LocalStack::Running() const {
  // Without the lock, the state is a dead stack's, and someone else may have its ports.
  std::istringstream state(FileLock::IsHeld(lock_file()) ? ReadFile(state_file()).value_or("") : "");
  RunningStack stack;
  if (!(state >> stack.port >> stack.supervisor_pid)) {
    return FailedPrecondition("no stack is running in ", folder_.string(),
                              "; start one with `tundish up`, or name another with --data or --server");
  }
  for (std::string process; state >> process;) state >> stack.pids[process];
  return stack;
}

absl::Status LocalStack::Announce(const RunningStack& stack) const {
  std::string state = absl::StrCat(stack.port, " ", stack.supervisor_pid, "\n");
  for (const auto& [process, pid] : stack.pids) absl::StrAppend(&state, process, " ", pid, "\n");
  return WritePrivateFile(state_file(), state);
}

absl::StatusOr<std::string> LocalStack::ConsoleLink(int port) const {
  ASSIGN_OR_RETURN(const std::string token, ReadTokenFile(admin_token_file()));
  return absl::StrCat("http://", Loopback(port), "/#token=", token);
}

}  // namespace tundish::cli
