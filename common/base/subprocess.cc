#include "common/base/subprocess.h"

#include <absl/time/clock.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "common/base/status.h"

namespace tundish {
namespace {

std::vector<char*> Pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size());
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  return pointers;
}

bool Redirect(int descriptor, const char* path, int flags) {
  if (*path == '\0') return true;
  const int file = open(path, flags | O_CLOEXEC, 0600);
  return file >= 0 && dup2(file, descriptor) >= 0;
}

// A high nice value alone lets a thread keep its core until the next tick. Since Linux 6.12, a thread that
// wakes takes the core at once from one that has asked for longer turns than its own.
void GiveWayToOthers() {
  // The kernel's sched_attr, which older C libraries do not declare.
  struct Attributes {
    uint32_t size = sizeof(Attributes), policy = SCHED_BATCH;
    uint64_t flags = 0;
    int32_t nice = 19;
    uint32_t priority = 0;
    uint64_t turn_ns = 100'000'000, deadline_ns = 0, period_ns = 0;
  } attributes;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

// Runs in the parent's memory, so it makes system calls only. Returns only if it failed.
void BecomeChild(const SubprocessOptions& options, pid_t parent, char** arguments, char** environment) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (options.own_session) setsid();
  if (options.own_group) setpgid(0, 0);
  if (options.low_priority) GiveWayToOthers();
  prctl(PR_SET_PDEATHSIG, options.orphan_signal);
  constexpr int kAppend = O_WRONLY | O_CREAT | O_APPEND;
  if (getppid() == parent && Redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
      Redirect(STDOUT_FILENO, options.output.c_str(), kAppend) &&
      Redirect(STDERR_FILENO, options.errors.c_str(), kAppend)) {
    execvpe(options.executable.empty() ? arguments[0] : options.executable.c_str(), arguments, environment);
  }
}

}  // namespace

absl::StatusOr<Subprocess> Subprocess::Start(const SubprocessOptions& options) {
  std::vector<char*> arguments = Pointers(options.arguments);
  arguments.push_back(nullptr);
  std::vector<char*> environment = Pointers(options.environment);
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    const auto replaces = [&](const std::string& own) {
      return own.starts_with(entry.substr(0, entry.find('=') + 1));
    };
    if (std::ranges::none_of(options.environment, replaces)) environment.push_back(*inherited);
  }
  environment.push_back(nullptr);

  const pid_t parent = getpid();
  volatile int error = 0;
  // posix_spawn cannot tie a child's life to its parent's, and fork would copy a large server's page tables.
  const pid_t pid = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (pid == 0) {
    BecomeChild(options, parent, arguments.data(), environment.data());
    error = errno;
    _exit(127);
  }
  if (pid < 0) error = errno;
  Subprocess child(std::max(pid, 0));
  if (error != 0) return absl::ErrnoToStatus(error, absl::StrCat("cannot start ", options.arguments[0]));
  return child;
}

Subprocess::~Subprocess() {
  if (pid_ != 0) Stop(SIGKILL, absl::InfiniteDuration());
}

std::optional<int> Subprocess::Wait(absl::Duration timeout) {
  const absl::Time deadline = absl::Now() + timeout;
  while (!status_) {
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) != 0) {
      status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    } else if (absl::Now() >= deadline) {
      break;
    } else {
      absl::SleepFor(absl::Milliseconds(2));
    }
  }
  return status_;
}

void Subprocess::Signal(int signal) {
  if (pid_ != 0 && !status_) kill(pid_, signal);
}

int Subprocess::Stop(int signal, absl::Duration grace) {
  Signal(signal);
  if (!Wait(grace)) Signal(SIGKILL);
  return *Wait(absl::InfiniteDuration());
}

}  // namespace tundish
