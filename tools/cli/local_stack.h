// The folder in which `tundish up` keeps a stack's stores, tokens and logs.
#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <map>
#include <string>

namespace tundish::cli {

struct RunningStack {
  int port = 0;
  int supervisor_pid = 0;
  // By process; 0 while one waits to be started again.
  std::map<std::string, int> pids;
};

class LocalStack {
 public:
  // Empty: tundish in the user's data folder.
  explicit LocalStack(const std::string& folder);

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path tokens_file() const { return folder_ / "tokens"; }
  std::filesystem::path admin_token_file() const { return folder_ / "admin.token"; }
  std::filesystem::path services_token_file() const { return folder_ / "services.token"; }
  // The miner has tokens of its own, and the evaluator holds one of them.
  std::filesystem::path miner_tokens_file() const { return folder_ / "miner-tokens"; }
  std::filesystem::path evaluator_token_file() const { return folder_ / "evaluator.token"; }
  std::filesystem::path lock_file() const { return folder_ / "stack.lock"; }
  std::filesystem::path state_file() const { return folder_ / "stack.state"; }
  std::filesystem::path LogOf(std::string_view process) const;

  // Makes the folder and whichever of the first tokens is missing.
  absl::Status Prepare() const;

  // What --database named last, else the folder itself. A non-empty `given` replaces it.
  absl::StatusOr<std::string> Database(const std::string& given) const;
  absl::Status RememberDatabase(const std::string& database) const;

  // FAILED_PRECONDITION, saying how to start one, if no stack has come up here.
  absl::StatusOr<RunningStack> Running() const;
  absl::Status Announce(const RunningStack& stack) const;

  // The link that logs in.
  absl::StatusOr<std::string> ConsoleLink(int port) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace tundish::cli
