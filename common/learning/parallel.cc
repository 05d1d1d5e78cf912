#include "common/learning/parallel.h"

#include <atomic>
#include <future>

namespace tundish::learning {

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
  return RunTasks(tasks, std::max(1U, std::thread::hardware_concurrency()), watch);
}

}  // namespace tundish::learning
