#include "services/gateway/http.h"

#include <nlohmann/json.hpp>

#include "common/base/text.h"

namespace tundish::gateway {
namespace {

constexpr int kMaxErrorBytes = 2'048;

std::string ValueOf(const Fields& fields, const std::string& name) {
  const auto found = fields.find(name);
  return found == fields.end() ? "" : found->second;
}

int HttpStatusOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  switch (code) {
    case kInvalidArgument:
    case kFailedPrecondition:
    case kOutOfRange:
      return 400;
    case kUnauthenticated:
      return 401;
    case kPermissionDenied:
      return 403;
    case kNotFound:
      return 404;
    case kAlreadyExists:
    case kAborted:
      return 409;
    case kResourceExhausted:
      return 429;
    case kCancelled:
      return 499;
    case kUnimplemented:
      return 501;
    case kUnavailable:
      return 503;
    case kDeadlineExceeded:
      return 504;
    default:
      return 500;
  }
}

}  // namespace

std::string HttpRequest::Header(const std::string& name) const { return ValueOf(headers, name); }

std::string HttpRequest::Parameter(const std::string& name) const { return ValueOf(query, name); }

HttpResponse ErrorResponse(const absl::Status& status) {
  HttpResponse response{.status = HttpStatusOf(status.code())};
  const nlohmann::json error = {{"error",
                                 {{"code", response.status},
                                  {"status", absl::StatusCodeToString(status.code())},
                                  {"message", Abbreviated(status.message(), kMaxErrorBytes)}}}};
  // A message may quote a request's bytes, which need not be UTF-8.
  response.body = error.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  if (absl::IsUnauthenticated(status)) response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

}  // namespace tundish::gateway
