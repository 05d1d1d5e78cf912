#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace tundish {

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Replaces the file in one step, durably, with one that only its owner can read.
absl::Status WritePrivateFile(const std::filesystem::path& path, std::string_view content);

// Makes the folder and its parents. If it is new, only its owner can enter it.
absl::Status MakePrivateFolder(const std::filesystem::path& path);

// A new folder in the system's temporary one, removed with its content when this goes.
class TemporaryFolder {
 public:
  static absl::StatusOr<TemporaryFolder> Make();
  TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::filesystem::path path) : path_(std::move(path)) {}
  std::filesystem::path path_;
};

}  // namespace tundish
