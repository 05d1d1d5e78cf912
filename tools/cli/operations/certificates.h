// A private authority, and the certificates that it signs. Keys are P-256.
#pragma once

#include <absl/status/status.h>

#include <filesystem>
#include <span>
#include <string>

namespace tundish::cli {

// Writes NAME.pem and NAME.key, for a server or a client with these host names and addresses. The authority
// is ca.pem and ca.key in `authority`, and is made if it is not there.
absl::Status MakeCertificate(const std::filesystem::path& authority, const std::filesystem::path& name,
                             std::span<const std::string> hosts, int days);

}  // namespace tundish::cli
