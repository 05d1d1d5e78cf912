// What the trials of limits make their files and commands with.
#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <vector>

#include "tests/support/stack.h"

namespace tundish::test {

using Words = std::vector<std::string>;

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

inline constexpr char kTriples[] = "head,relation,tail\n";

// The words of `command`, with the file for FILE.
Words With(std::string_view command, const std::string& file = "");
inline Words Import(const std::string& graph, const std::string& file) {
  return {"graph", "import", graph, file};
}

std::string Joined(int64_t count, absl::FunctionRef<std::string(int64_t)> piece);
std::string Numbered(int64_t count, std::string_view prefix);

// Simulated readings that follow no pattern.
int Noise(int64_t row, int64_t column);
// A file with a header and rows that start as given and go on with `count` columns of readings.
std::string Readings(const Bench& bench, std::string_view header, int rows, int64_t count,
                     absl::FunctionRef<std::string(int64_t)> start);

}  // namespace tundish::test
