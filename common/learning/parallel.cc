#include "common/learning/parallel.h"

#include <absl/cleanup/cleanup.h>

#include <atomic>
#include <condition_variable>
#include <future>

#include "common/base/status.h"

namespace tundish::learning {
namespace {

size_t Cores() { return std::max(1U, std::thread::hardware_concurrency()); }

// Hands out rising numbers, but only as far as has been allowed.
class Turns {
 public:
  size_t Next() {
    std::unique_lock lock(mutex_);
    allowed_more_.wait(lock, [&] { return next_ < allowed_; });
    return next_++;
  }

  void AllowBelow(size_t number) {
    const std::lock_guard lock(mutex_);
    allowed_ = number;
    allowed_more_.notify_all();
  }

  void SkipTo(size_t number) {
    const std::lock_guard lock(mutex_);
    next_ = number;
    allowed_ = SIZE_MAX;
    allowed_more_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable allowed_more_;
  size_t next_ = 0, allowed_ = 0;
};

}  // namespace

absl::Status RunTasks(std::span<const Task> tasks, int threads, absl::FunctionRef<void(double done)> watch) {
  std::atomic<size_t> next = 0, done = 0;
  const auto work = [&] {
    for (size_t task = next++; task < tasks.size(); task = next++, ++done) {
      if (absl::Status status = tasks[task](); !status.ok()) {
        next = tasks.size();
        return status;
      }
    }
    return absl::OkStatus();
  };
  std::vector<std::future<absl::Status>> workers(std::min<size_t>(threads, tasks.size()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  absl::Status status;
  for (auto& worker : workers) {
    while (worker.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout)
      watch(static_cast<double>(done) / tasks.size());
    status.Update(worker.get());
  }
  if (status.ok()) watch(1);
  return status;
}

absl::Status ForEach(size_t count, absl::FunctionRef<absl::Status(size_t)> work,
                     absl::FunctionRef<void(double)> watch) {
  if (count == 1) return work(0);
  std::vector<Task> tasks;
  tasks.reserve(count);
  for (size_t i = 0; i < count; ++i) tasks.emplace_back([work, i] { return work(i); });
  return RunTasks(tasks, Cores(), watch);
}

absl::Status InBatches(size_t count, size_t most,
                       absl::FunctionRef<absl::StatusOr<Task>(size_t, size_t)> prepare) {
  constexpr size_t kLeastForThreads = 16;
  const size_t threads = count < kLeastForThreads ? 0 : std::min(Cores(), count / (kLeastForThreads / 2));
  const size_t size = threads == 0 ? most : std::min(most, (count + threads - 1) / threads);
  std::vector<std::packaged_task<absl::StatusOr<Task>()>> batches;
  std::vector<std::future<absl::StatusOr<Task>>> prepared;
  for (size_t first = 0; first < count; first += size) {
    batches.emplace_back([=] { return prepare(first, std::min(size, count - first)); });
    prepared.push_back(batches.back().get_future());
  }

  Turns turns;
  std::vector<std::jthread> workers;
  const absl::Cleanup dismiss = [&] { turns.SkipTo(batches.size()); };
  while (workers.size() < threads) {
    workers.emplace_back([&] {
      for (size_t i = turns.Next(); i < batches.size(); i = turns.Next()) batches[i]();
    });
  }
  for (size_t i = 0; i < batches.size(); ++i) {
    threads == 0 ? batches[i]() : turns.AllowBelow(i + threads + 2);
    ASSIGN_OR_RETURN(const Task finish, prepared[i].get());
    RETURN_IF_ERROR(finish());
  }
  return absl::OkStatus();
}

}  // namespace tundish::learning
