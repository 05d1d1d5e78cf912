// What Database needs from an engine. Used inside common/store only.
#pragma once

#include <filesystem>
#include <memory>

#include "common/store/transaction.h"

namespace tundish::store {

class Connection : public Transaction {
 public:
  // A write waits for every other write to the same store, in any process.
  virtual absl::Status Begin(bool write) = 0;
  virtual absl::Status Commit() = 0;
  virtual absl::Status Rollback() = 0;

  // Statements separated by semicolons.
  virtual absl::Status RunScript(const std::string& sql) = 0;
};

inline bool IsPostgres(std::string_view location) {
  return location.starts_with("postgresql://") || location.starts_with("postgres://");
}
// A service's schema in PostgreSQL, which also names its connections, and its file in a folder.
inline std::string SchemaOf(const std::string& service) { return "tundish_" + service; }
inline std::filesystem::path FileOf(const std::filesystem::path& folder, const std::string& service) {
  return folder / (service + ".sqlite");
}

absl::StatusOr<std::unique_ptr<Connection>> ConnectToSqlite(const std::string& path);
absl::StatusOr<std::unique_ptr<Connection>> ConnectToPostgres(const std::string& url,
                                                              const std::string& schema);

}  // namespace tundish::store
