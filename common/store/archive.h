// A service's whole store as a file. A location is a folder or a postgresql:// URL, as for Database.
#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>

namespace tundish::store {

// Whether the service has made its tables there.
absl::StatusOr<bool> HasStore(const std::string& location, const std::string& service);

// Writes one consistent view of a store, which may be in use, into the folder: SERVICE.sqlite, or
// SERVICE.dump from pg_dump. Returns the file.
absl::StatusOr<std::filesystem::path> BackUp(const std::string& location, const std::string& service,
                                             const std::filesystem::path& folder);

// Fails if the store is in use, or cannot take such a file.
absl::Status CheckRestorable(const std::filesystem::path& file, const std::string& location,
                             const std::string& service);

// Puts a file of BackUp's in the place of the store, all or nothing. An SQLite file goes into either engine.
absl::Status Restore(const std::filesystem::path& file, const std::string& location,
                     const std::string& service);

}  // namespace tundish::store
