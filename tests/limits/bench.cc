#include "tests/limits/bench.h"

#include <absl/strings/str_split.h>

#include "tests/support/matchers.h"

namespace tundish::test {

using absl::StrCat;

std::string Bench::File(std::string_view content, const std::string& name) const {
  Must(WritePrivateFile(stack_.folder() / name, content));
  return stack_.folder() / name;
}

std::string Bench::File(std::string head, int64_t count, absl::FunctionRef<std::string(int64_t)> piece,
                        std::string_view tail) const {
  for (int64_t i = 0; i < count; ++i) head += piece(i);
  return File(head.append(tail));
}

void Bench::Run(Words command) const { Must(stack_.Run(std::move(command))); }

Words With(std::string_view command, const std::string& file) {
  Words words = absl::StrSplit(command, ' ');
  std::ranges::replace(words, "FILE", file);
  return words;
}

std::string Joined(int64_t count, absl::FunctionRef<std::string(int64_t)> piece) {
  std::string text;
  for (int64_t i = 0; i < count; ++i) text += piece(i);
  return text;
}

std::string Numbered(int64_t count, std::string_view prefix) {
  return Joined(count, [&](int64_t i) { return StrCat(prefix, i); });
}

int Noise(int64_t row, int64_t column) {
  return (row * 7919 + column * 104729 + 1) * (row + 31 * column + 3) % 1009;
}

std::string Readings(const Bench& bench, std::string_view header, int rows, int64_t count,
                     absl::FunctionRef<std::string(int64_t)> start) {
  return bench.File(StrCat(header, Numbered(count, ",x"), "\n"), rows, [&](int64_t row) {
    return StrCat(start(row), Joined(count, [&](int64_t c) { return StrCat(",", Noise(row, c)); }), "\n");
  });
}

}  // namespace tundish::test
