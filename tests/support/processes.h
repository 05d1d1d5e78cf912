// What the kernel tells of a process.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tundish::test {

// A number from its status, such as "Threads" or "VmRSS" (KiB); 0 if the process has gone.
int64_t StatusNumber(int pid, std::string_view key);

std::vector<int> ChildrenOf(int parent);

// Its own so far, and those of its children that have ended.
double CpuSecondsOf(int pid);

}  // namespace tundish::test
