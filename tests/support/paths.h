#pragma once

#include <filesystem>
#include <string_view>

namespace tundish::test {

std::filesystem::path SourcePath(std::string_view relative);
// In the folder of real data: TUNDISH_TEST_DATA, or shared/data beside the repository.
std::filesystem::path DataPath(std::string_view relative);

}  // namespace tundish::test
