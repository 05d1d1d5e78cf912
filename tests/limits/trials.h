// The limits that the docs state, each with a command that reaches it.
#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/stack.h"

namespace tundish::test {

using Words = std::vector<std::string>;

// What a trial works with.
class Bench {
 public:
  explicit Bench(const Stack& stack) : stack_(stack) {}

  // Writes the trial's file, and returns its path.
  std::string File(std::string_view content, const std::string& name = "file") const;
  // A head, then a piece for each number from 0, then a tail.
  std::string File(std::string head, int64_t count, absl::FunctionRef<std::string(int64_t)> piece,
                   std::string_view tail = "") const;
  void Run(Words command) const;

 private:
  const Stack& stack_;
};

struct Trial {
  std::string name;
  // The most that must work. 0 for a file that is only a bomb.
  int64_t most = 0;
  // What the refusal of one more must say.
  std::string refusal;
  std::function<Words(const Bench&, int64_t count)> command;
  std::function<void(const Bench&)> prepare;
};

// Those that take a fraction of a second.
std::vector<Trial> QuickTrials();
// Those that take up to minutes and gigabytes.
std::vector<Trial> LargeTrials();
// Small files that unpack into more than the limits allow.
std::vector<Trial> QuickBombs();
std::vector<Trial> LargeBombs();

inline Words Import(const std::string& graph, const std::string& file) {
  return {"graph", "import", graph, file};
}

}  // namespace tundish::test
