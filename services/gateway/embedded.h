// Files that the build puts into the program.
#pragma once

#include <string_view>
#include <vector>

namespace tundish::gateway {

struct ConsoleFile {
  std::string_view path;
  std::string_view content_type;
  std::string_view content;
};

std::vector<ConsoleFile> ConsoleFiles();

// A serialised FileDescriptorSet of the whole protocol, with its comments.
std::string_view DescriptorSetBytes();

}  // namespace tundish::gateway
