#pragma once

#include <absl/status/status.h>
#include <absl/strings/str_cat.h>

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "common/base/call.h"

namespace tundish::server {

// Lets a bounded number of calls work and a bounded number wait, and refuses the rest at once.
class Admission {
 public:
  Admission(int max_working, int max_waiting) : max_working_(max_working), max_waiting_(max_waiting) {}

  // After success the caller must Leave.
  absl::Status Enter(const Call& call) {
    std::unique_lock lock(mutex_);
    if (working_ + waiting_ >= max_working_ + max_waiting_) {
      return absl::ResourceExhaustedError(absl::StrCat("the service is busy: its queue of ", max_waiting_,
                                                       " calls is full; try again shortly"));
    }
    ++waiting_;
    absl::Status status;
    while (status.ok() &&
           !room_.wait_for(lock, std::chrono::milliseconds(50), [&] { return working_ < max_working_; })) {
      status = call.CheckWanted();
    }
    --waiting_;
    if (status.ok()) ++working_;
    return status;
  }

  void Leave() {
    const std::lock_guard lock(mutex_);
    --working_;
    room_.notify_one();
  }

  struct Load {
    int working, waiting;
  };
  Load load() {
    const std::lock_guard lock(mutex_);
    return {working_, waiting_};
  }

 private:
  const int max_working_;
  const int max_waiting_;
  std::mutex mutex_;
  std::condition_variable room_;
  int working_ = 0;
  int waiting_ = 0;
};

}  // namespace tundish::server
