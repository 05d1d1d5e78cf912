#include "tests/support/paths.h"

#include <cstdlib>

namespace tundish::test {

std::filesystem::path SourcePath(std::string_view relative) {
  return std::filesystem::path(TUNDISH_SOURCE_DIR) / relative;
}

std::filesystem::path DataPath(std::string_view relative) {
  const char* folder = std::getenv("TUNDISH_TEST_DATA");
  return (folder == nullptr ? SourcePath("../shared/data") : folder) / relative;
}

}  // namespace tundish::test
