#include "tests/support/processes.h"

#include <absl/strings/numbers.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace tundish::test {

int64_t StatusNumber(int pid, std::string_view key) {
  std::ifstream status(absl::StrCat("/proc/", pid, "/status"));
  const std::string label = absl::StrCat(key, ":");
  int64_t number = 0;
  for (std::string word; status >> word;) {
    if (word == label && status >> number) break;
  }
  return number;
}

std::vector<int> ChildrenOf(int parent) {
  std::vector<int> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    int pid = 0;
    if (absl::SimpleAtoi(entry.path().filename().string(), &pid) && StatusNumber(pid, "PPid") == parent)
      children.push_back(pid);
  }
  return children;
}

double CpuSecondsOf(int pid) {
  constexpr int kFirstField = 14, kLastField = 17;
  std::ifstream stat(absl::StrCat("/proc/", pid, "/stat"));
  double ticks = 0;
  std::string word;
  for (int field = 1; field <= kLastField && stat >> word; ++field)
    ticks += field >= kFirstField ? std::stod(word) : 0;
  return ticks / sysconf(_SC_CLK_TCK);
}

}  // namespace tundish::test
