#pragma once

#include "common/base/files.h"

namespace tundish::bench {

// Its bytes as they are in memory, for numpy.fromfile.
template <typename Array>
absl::Status WriteArray(const std::filesystem::path& path, const Array& values) {
  return WritePrivateFile(
      path, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(*values.data())});
}

}  // namespace tundish::bench
