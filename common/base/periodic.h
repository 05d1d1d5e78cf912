#pragma once

#include <absl/time/time.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace tundish {

// Calls a function on a thread of its own: at once, then after each pause. The destructor waits for a call in
// progress, so declare it after the members that the function uses.
class Periodic {
 public:
  Periodic(absl::Duration pause, std::function<void()> work)
      : thread_([pause, work = std::move(work)](const std::stop_token& stop) {
          std::mutex mutex;
          std::condition_variable_any stopped;
          while (!stop.stop_requested()) {
            work();
            std::unique_lock lock(mutex);
            stopped.wait_for(lock, stop, absl::ToChronoMilliseconds(pause), [] { return false; });
          }
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace tundish
