// The file of token hashes. A line is "SHA256 ROLE NAME", then optionally "expires=TIME" and "pool=NAME"; #
// starts a comment.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <array>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tundish/common/v1/access.pb.h"

namespace tundish::server {

// What a token allows, and to whom.
struct Grant {
  std::string name;
  common::v1::Role role = common::v1::ROLE_UNSPECIFIED;
  absl::Time expiry = absl::InfiniteFuture();
  std::string sha256;
  // At the rule miner: the only pool that it may use. Empty: any.
  std::string pool;
};

absl::StatusOr<std::vector<Grant>> ReadGrants(const std::filesystem::path& file);

// Makes a token and adds its hash to the file, which need not exist. The token itself is not kept.
absl::StatusOr<std::string> AddToken(const std::filesystem::path& file, Grant grant);

// Does that, and puts the token in `token_file`, unless both files are there already.
absl::Status EnsureToken(const std::filesystem::path& file, const std::filesystem::path& token_file,
                         Grant grant);

// Removes every token of that name.
absl::Status RevokeTokens(const std::filesystem::path& file, std::string_view name);

// Follows the file as it changes. While it is unreadable or malformed, no token is accepted. Thread-safe.
class TokenChecker {
 public:
  static absl::StatusOr<std::unique_ptr<TokenChecker>> Open(std::filesystem::path file);

  absl::StatusOr<Grant> Check(std::string_view token, absl::Time now);

 private:
  explicit TokenChecker(std::filesystem::path file) : file_(std::move(file)) {}
  void Refresh();

  const std::filesystem::path file_;
  std::mutex mutex_;
  // Inode, size and time of change, as last read.
  std::array<int64_t, 4> stamp_ = {-1};
  absl::Status file_status_;
  absl::flat_hash_map<std::string, Grant> by_sha256_;
};

}  // namespace tundish::server
