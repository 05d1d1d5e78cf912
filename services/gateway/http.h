// An HTTP exchange as the gateway's logic sees it, free of the server library.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace tundish::gateway {

using Fields = std::map<std::string, std::string>;

// Valid until its handler returns.
struct HttpRequest {
  std::string method;
  std::string path;
  Fields query;
  // Names are in lower case.
  Fields headers;
  // Not known for a chunked body.
  std::optional<uint64_t> body_bytes;
  // Nothing is read until this is called, once at most. OUT_OF_RANGE if the body is longer than `max_bytes`.
  std::function<absl::StatusOr<std::string>(uint64_t max_bytes)> read_body;
  // Requested when the caller hangs up, or when the server has stopped waiting for the answer.
  std::stop_token abandoned;

  // Both give "" for what is absent.
  std::string Header(const std::string& name) const;
  std::string Parameter(const std::string& name) const;
};

struct HttpResponse {
  int status = 200;
  std::string content_type = "application/json";
  std::string body;
  Fields headers;
};

// {"error": {"code": 404, "status": "NOT_FOUND", "message": "…"}}, with Google's mapping of the codes.
HttpResponse ErrorResponse(const absl::Status& status);

}  // namespace tundish::gateway
