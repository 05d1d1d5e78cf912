#include "services/gateway/host_check.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "common/base/address.h"
#include "common/base/status.h"

namespace tundish::gateway {
namespace {

// Of HOST or HOST:PORT, in lower case. Empty if it is neither.
std::string HostOf(std::string_view authority) {
  const bool has_port = absl::StrContains(authority, ':') && !authority.ends_with(']');
  const auto address = Address::Parse(absl::StrCat(authority, has_port ? "" : ":80"));
  return address.ok() ? absl::AsciiStrToLower(address->host) : "";
}

}  // namespace

absl::Status CheckHostAndOrigin(const HttpRequest& request, const std::vector<std::string>& allowed_hosts) {
  const std::string authority = request.Header("host");
  const std::string host = HostOf(authority);
  const auto same_host = [&](const std::string& allowed) { return !host.empty() && HostOf(allowed) == host; };
  if (!Address{.host = host}.IsLoopback() && std::ranges::none_of(allowed_hosts, same_host)) {
    return absl::PermissionDeniedError(absl::StrCat("the gateway does not answer to the host ",
                                                    Quoted(authority), "; name it with --allow-host"));
  }
  if (!request.headers.contains("origin")) return absl::OkStatus();
  const std::string origin = request.Header("origin");
  // Either scheme, because a proxy in front may have ended TLS.
  if (absl::EqualsIgnoreCase(origin, "http://" + authority) ||
      absl::EqualsIgnoreCase(origin, "https://" + authority)) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      absl::StrCat("a page from ", Quoted(origin), " may not call the gateway at ", Quoted(authority)));
}

}  // namespace tundish::gateway
