// SIGINT, SIGTERM and SIGHUP as events to wait for.
#pragma once

#include <absl/time/time.h>

#include <csignal>

namespace tundish {

inline sigset_t StopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  return signals;
}

// Call before any thread starts, because threads inherit it.
inline void HoldStopSignals() {
  const sigset_t signals = StopSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

// Takes one of the held signals, waiting up to `timeout` for it.
inline bool StopSignalled(absl::Duration timeout) {
  const sigset_t signals = StopSignals();
  const timespec wait = absl::ToTimespec(timeout);
  return sigtimedwait(&signals, nullptr, &wait) > 0;
}

}  // namespace tundish
