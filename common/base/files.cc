#include "common/base/files.h"

#include <absl/cleanup/cleanup.h>
#include <absl/time/clock.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "common/base/limits.h"
#include "common/base/status.h"

namespace tundish {
namespace {

absl::Status Cannot(std::string_view action, const std::filesystem::path& path, int error = errno) {
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", action, " ", path.string()));
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  std::error_code no_size;
  const uintmax_t known_size = std::filesystem::file_size(path, no_size);
  absl::Status too_large = InvalidArgument(path.string(), " is past the limit of 2 GiB a file");
  if (!no_size && known_size > kMaxFileBytes) return too_large;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return Cannot("read", path);
  const absl::Cleanup closer = [file] { close(file); };
  std::string content;
  if (!no_size) content.reserve(known_size);
  char buffer[1 << 16];
  while (const ssize_t size = read(file, buffer, sizeof buffer)) {
    if (size < 0) return Cannot("read", path);
    if (content.append(buffer, size).size() > kMaxFileBytes) return too_large;
  }
  return content;
}

absl::Status WritePrivateFile(const std::filesystem::path& path, std::string_view content) {
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return Cannot("write", path);
  const absl::Cleanup closer = [&] {
    close(file);
    unlink(draft.c_str());
  };
  while (!content.empty()) {
    const ssize_t written = write(file, content.data(), content.size());
    if (written < 0) return Cannot("write", path);
    content.remove_prefix(written);
  }
  if (fsync(file) != 0 || std::rename(draft.c_str(), path.c_str()) != 0) return Cannot("write", path);
  return absl::OkStatus();
}

absl::Status MakePrivateFolder(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::create_directories(path, error)) {
    std::filesystem::permissions(path, std::filesystem::perms::owner_all, error);
  }
  return error ? Cannot("make the folder", path, error.value()) : absl::OkStatus();
}

absl::StatusOr<FileLock> FileLock::Take(const std::filesystem::path& path, absl::Duration patience) {
  FileLock lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (lock.file_ < 0) return Cannot("open", path);
  const absl::Time deadline = absl::Now() + patience;
  const struct flock whole = {.l_type = F_WRLCK};
  while (fcntl(lock.file_, F_OFD_SETLK, &whole) != 0) {
    if (errno != EAGAIN) return Cannot("lock", path);
    if (absl::Now() >= deadline)
      return absl::AbortedError(absl::StrCat("another process holds ", path.string()));
    absl::SleepFor(absl::Milliseconds(10));
  }
  return lock;
}

bool FileLock::IsHeld(const std::filesystem::path& path) {
  const FileLock probe(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct flock whole = {.l_type = F_WRLCK};
  return fcntl(probe.file_, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

FileLock::~FileLock() {
  if (file_ >= 0) close(file_);
}

absl::StatusOr<TemporaryFolder> TemporaryFolder::Make() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "tundish-XXXXXX";
  if (error) return Cannot("find", "the temporary folder", error.value());
  if (mkdtemp(path.data()) == nullptr) return Cannot("make the folder", path);
  return TemporaryFolder(path);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace tundish
