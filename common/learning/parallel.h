#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <functional>
#include <span>

namespace tundish::learning {

using Task = std::function<absl::Status()>;

// Starts independent tasks in order on at most `threads` threads of their own, and none after one has failed.
// The caller's thread only calls `watch`, with the share that is done: several times a second, and at the
// end.
absl::Status RunTasks(std::span<const Task> tasks, int threads, absl::FunctionRef<void(double done)> watch);

// The same for `work` on each number below `count`, on all cores. A single one runs on the caller's thread.
absl::Status ForEach(
    size_t count, absl::FunctionRef<absl::Status(size_t)> work,
    absl::FunctionRef<void(double done)> watch = [](double) {});

// Splits `count` items into batches of at most `most`, and prepares those on all cores, a few ahead of their
// turn. What `prepare` returns runs on the caller's thread, in order, and the first failure ends all. A few
// items are prepared on the caller's thread too.
absl::Status InBatches(size_t count, size_t most,
                       absl::FunctionRef<absl::StatusOr<Task>(size_t first, size_t count)> prepare);

}  // namespace tundish::learning
