// libFuzzer's way into the target that TUNDISH_FUZZ_TARGET names. tools/fuzz runs it.
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  namespace fuzz = tundish::fuzz;
  static const fuzz::Target target =
      fuzz::AllTargets().at(std::string(absl::NullSafeStringView(std::getenv("TUNDISH_FUZZ_TARGET"))));
  const std::string fault = fuzz::FaultIn(target({data, size}));
  if (fault.empty()) return 0;
  std::cerr << "FAULT: " << fault << '\n';
  std::abort();
}
