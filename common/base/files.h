#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace tundish {

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Replaces the file in one step, durably, with one that only its owner can read.
absl::Status WritePrivateFile(const std::filesystem::path& path, std::string_view content);

// Makes the folder and its parents. If it is new, only its owner can enter it.
absl::Status MakePrivateFolder(const std::filesystem::path& path);

// Keeps out every other holder of the same file, until this goes or its process ends.
class FileLock {
 public:
  // ABORTED if another still holds it after `patience`.
  static absl::StatusOr<FileLock> Take(const std::filesystem::path& path, absl::Duration patience);
  static bool IsHeld(const std::filesystem::path& path);
  FileLock(FileLock&& other) noexcept : file_(std::exchange(other.file_, -1)) {}
  ~FileLock();

 private:
  explicit FileLock(int file) : file_(file) {}
  int file_;
};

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
