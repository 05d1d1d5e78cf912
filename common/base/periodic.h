#pragma once

#include <absl/time/time.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace tundish {

// Calls a function on a thread of its own: at once, then after each pause. The destructor waits for a call in
// progress, so declare it after the members that the function uses.
class Periodic {
 public:
  Periodic(absl::Duration pause, std::function<void()> work)
      : thread_([this, pause, work = std::move(work)](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            work();
            std::unique_lock lock(mutex_);
            wake_.wait_for(lock, stop, absl::ToChronoMilliseconds(pause),
                           [this] { return std::exchange(woken_, false); });
          }
        }) {}

  // Cuts the current or the next pause short.
  void Wake() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    wake_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any wake_;
  bool woken_ = false;
  std::jthread thread_;
};

}  // namespace tundish
