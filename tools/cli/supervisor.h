#pragma once

#include <absl/status/statusor.h>

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "common/base/files.h"
#include "common/base/subprocess.h"
#include "tools/cli/local_stack.h"

namespace tundish::cli {

struct StackOptions {
  int port = 0;
  std::string database;
  std::vector<std::string> processes;
};

// Runs a local stack's processes and starts again any that dies. They end when it does. For the main thread.
class Supervisor {
 public:
  // Returns once every process answers. Stop signals must be held already.
  static absl::StatusOr<std::unique_ptr<Supervisor>> Start(LocalStack stack, StackOptions options);
  ~Supervisor();

  void RunUntilStopped();

 private:
  struct Member {
    std::string process;
    std::optional<Subprocess> child;
    absl::Time started;
    // Before the next start. It grows while the process keeps dying young.
    absl::Duration pause;
  };

  Supervisor(LocalStack stack, StackOptions options, FileLock lock)
      : stack_(std::move(stack)), options_(std::move(options)), lock_(std::move(lock)) {}

  absl::Status Launch(Member& member);
  absl::Status AwaitAnswer(Member& member);
  absl::Status Announce() const;

  const LocalStack stack_;
  const StackOptions options_;
  const FileLock lock_;
  std::list<Member> members_;
};

// Whether a process of a local stack answers on its port.
bool Answers(std::string_view process, int first_port);

// What the last line of a log says, for an error message.
std::string LastLineOf(const std::filesystem::path& log);

}  // namespace tundish::cli
