#include "services/gateway/gateway.h"

#include <absl/strings/ascii.h>

#include <future>
#include <set>

#include "common/base/crypto.h"
#include "common/base/log.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "services/gateway/embedded.h"
#include "services/gateway/host_check.h"
#include "services/gateway/openapi.h"

namespace tundish::gateway {
namespace {

constexpr int kMaxRequestIdBytes = 256;

void AddSafetyHeaders(Fields& headers) {
  headers.insert(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "same-origin"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Cross-Origin-Opener-Policy", "same-origin"},
       {"Cache-Control", "no-store"}});
}

bool IsRequestId(std::string_view text) {
  return text.size() <= kMaxRequestIdBytes && std::ranges::all_of(text, absl::ascii_isgraph);
}

HttpResponse Health(const Clients& clients) {
  std::vector<std::future<std::string>> checks;
  for (const auto& [process, client] : clients) {
    checks.push_back(std::async(std::launch::async, [&] {
      return absl::StrFormat(R"({"process":"%s","serving":%v})", process,
                             client.CheckHealth(absl::Seconds(2)).ok());
    }));
  }
  std::string services;
  for (auto& check : checks) absl::StrAppend(&services, services.empty() ? "" : ",", check.get());
  return {.body = absl::StrCat(R"({"services":[)", services, "]}")};
}

}  // namespace

Gateway::Gateway(Clients clients, const server::ServerOptions& options,
                 std::vector<std::string> allowed_hosts, server::Metrics& metrics)
    : forwarder_(std::move(clients), options), allowed_hosts_(std::move(allowed_hosts)), metrics_(metrics) {
  routes_["/healthz"] = {
      .verb = "GET",
      .answer = [](const auto&,
                   const auto&) { return HttpResponse{.content_type = "text/plain", .body = "ok\n"}; },
      .any_host = true};
  routes_["/health"] = {"GET", [this](const auto&, const auto&) { return Health(forwarder_.clients()); }};
  routes_["/preview"] = {"POST", std::bind_front(&Forwarder::Preview, &forwarder_)};
  for (const ConsoleFile& file : ConsoleFiles()) AddFile(file.path, file.content_type, file.content);
}

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Make(Clients clients, const server::ServerOptions& options,
                                                       std::vector<std::string> allowed_hosts,
                                                       server::Metrics& metrics) {
  ASSIGN_OR_RETURN(const Protocol protocol, Protocol::FromDescriptorSet(DescriptorSetBytes()));
  std::vector<std::string> processes;
  for (const auto& [process, client] : clients) processes.push_back(process);
  std::unique_ptr<Gateway> gateway(
      new Gateway(std::move(clients), options, std::move(allowed_hosts), metrics));
  gateway->AddMethods(protocol);
  gateway->AddFile("/openapi.json", "application/json", OpenApiDocument(protocol, processes));
  gateway->AddFile("/tundish.binpb", "application/octet-stream", DescriptorSetBytes());
  return gateway;
}

void Gateway::AddMethods(const Protocol& protocol) {
  for (const auto& [process, client] : forwarder_.clients()) {
    for (const auto* method : protocol.methods()) {
      const std::string_view owner = ProcessOf(*method->service());
      if (!owner.empty() && owner != process) continue;
      for (const Transfer transfer : TransfersOf(*method)) {
        const auto answer = [this, &process, method, transfer](const HttpRequest& request,
                                                               const std::string& request_id) {
          auto response = forwarder_.Forward(request, request_id, process, *method, transfer);
          if (!absl::IsUnimplemented(response.status()) || !response.status().message().empty())
            return response;
          return absl::StatusOr<HttpResponse>(absl::UnimplementedError(
              absl::StrCat(process, " does not serve ", method->service()->name(), "/", method->name())));
        };
        routes_[absl::StrCat("/", NameOf(transfer), "/", process, "/", method->service()->name(), "/",
                             method->name())] = {
            "POST", answer, method->input_type()->FindFieldByName("request_id") != nullptr};
      }
    }
  }
}

void Gateway::AddFile(std::string_view path, std::string_view content_type, std::string_view content) {
  const std::string tag = absl::StrCat("\"", Sha256Hex(content).substr(0, 32), "\"");
  HttpResponse file{.content_type = std::string(content_type),
                    .body = std::string(content),
                    .headers = {{"ETag", tag}, {"Cache-Control", "no-cache"}}};
  routes_[path] = {"GET", [tag, file = std::move(file)](const HttpRequest& request, const std::string&) {
                     if (request.Header("if-none-match") != tag) return file;
                     return HttpResponse{304, file.content_type, "", file.headers};
                   }};
}

// Names the first part of the path that is wrong, and what could stand there.
absl::Status Gateway::NoSuchPath(std::string_view path) const {
  std::set<std::string> choices;
  for (size_t end = path.size(); choices.empty() && end > 0;) {
    end = path.rfind('/', end - 1);
    if (end == std::string_view::npos) break;
    for (const auto& [known, route] : routes_) {
      if (known.starts_with(path.substr(0, end + 1)))
        choices.insert(known.substr(0, known.find('/', end + 1)));
    }
  }
  return NoSuch("path", path, {choices.begin(), choices.end()});
}

absl::StatusOr<HttpResponse> Gateway::Answer(const Route* route, const HttpRequest& request,
                                             const std::string& request_id) const {
  if (route == nullptr || !route->any_host) RETURN_IF_ERROR(CheckHostAndOrigin(request, allowed_hosts_));
  if (route == nullptr) return NoSuchPath(request.path);
  if ((request.method == "HEAD" ? "GET" : request.method) != route->verb) {
    return InvalidArgument(request.path, " takes ", route->verb, ", not ", Quoted(request.method));
  }
  if (!IsRequestId(request.Header("x-request-id"))) {
    return InvalidArgument("X-Request-Id must be at most 256 characters of printable ASCII without spaces");
  }
  try {
    return route->answer(request, request_id);
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());
  }
}

HttpResponse Gateway::Handle(const HttpRequest& request) {
  const absl::Time start = absl::Now();
  std::string request_id = request.Header("x-request-id");
  if (request_id.empty() || !IsRequestId(request_id)) request_id = RandomHex(12);
  const auto found = routes_.find(request.path);
  const Route* route = found == routes_.end() ? nullptr : &found->second;

  absl::StatusOr<HttpResponse> answer = Answer(route, request, request_id);
  const absl::Status status = answer.status();
  HttpResponse response = answer.ok() ? *std::move(answer) : ErrorResponse(status);
  AddSafetyHeaders(response.headers);
  response.headers["X-Request-Id"] = request_id;

  const absl::Duration took = absl::Now() - start;
  const std::string label = route == nullptr ? "unknown" : request.path;
  metrics_.CountRequest(label, status.code(), took);
  const LogLevel level = response.status == 500          ? LogLevel::kError
                         : !status.ok() || route->writes ? LogLevel::kInfo
                                                         : LogLevel::kDebug;
  if (Logs(level)) {
    Log(level, "request=", Quoted(request_id), " path=", label, " status=", response.status,
        " ms=", absl::ToDoubleMilliseconds(took), " ", Abbreviated(status.message(), 500));
  }
  return response;
}

}  // namespace tundish::gateway
