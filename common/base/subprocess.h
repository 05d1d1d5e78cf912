#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>
#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tundish {

struct SubprocessOptions {
  // The program's name, looked up on the PATH, and its arguments.
  std::vector<std::string> arguments;
  // The file to run, if it is not the one that the first argument names.
  std::string executable;
  // NAME=value entries that take precedence over this process's.
  std::vector<std::string> environment;
  // Files to append to. Empty: this process's own.
  std::filesystem::path output;
  std::filesystem::path errors;
  // Sent to the child when the thread that started it ends. 0: none.
  int orphan_signal = SIGKILL;
  bool low_priority = false;
  // Out of reach of Ctrl-C.
  bool own_group = false;
  // Out of reach of the terminal. Linux may then give it its own share of the processor, whatever its
  // priority.
  bool own_session = false;
};

// A child process. The destructor kills it if it is still running.
class Subprocess {
 public:
  static absl::StatusOr<Subprocess> Start(const SubprocessOptions& options);
  Subprocess(Subprocess&& other) noexcept : pid_(std::exchange(other.pid_, 0)), status_(other.status_) {}
  ~Subprocess();

  pid_t pid() const { return pid_; }

  // The exit status (128 + N after signal N), or nothing if it is still running after `timeout`.
  std::optional<int> Wait(absl::Duration timeout);

  void Signal(int signal);

  // Sends `signal`, and SIGKILL if that has not ended it after `grace`. Returns the exit status.
  int Stop(int signal, absl::Duration grace);

  // Lets it run on after this object is gone.
  void Detach() { pid_ = 0; }

 private:
  explicit Subprocess(pid_t pid) : pid_(pid) {}

  pid_t pid_;
  std::optional<int> status_;
};

}  // namespace tundish
