#include "services/gateway/forwarder.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/match.h>
#include <utf8_validity.h>

#include "common/base/enum_words.h"
#include "common/base/limits.h"
#include "common/base/rpc_methods.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/table_stream.h"
#include "common/table_readers/read_table.h"
#include "services/gateway/preview.h"
#include "services/gateway/transcoder.h"

namespace tundish::gateway {
namespace {

// JSON up to this size is cheaper to parse than its token is to check, which the service does anyway.
constexpr uint64_t kShortBodyBytes = 64 << 10;

absl::StatusOr<client::CallOptions> OptionsFor(const HttpRequest& request, const std::string& request_id) {
  const std::string header = request.Header("authorization");
  if (!absl::StartsWithIgnoreCase(header, "Bearer ")) {
    return absl::UnauthenticatedError(R"(send a token in the header "Authorization: Bearer TOKEN")");
  }
  return client::CallOptions{.token = std::string(Trimmed(std::string_view(header).substr(7))),
                             // Long enough for a reconnection, short enough for a person to wait.
                             .retry_for = absl::Milliseconds(800),
                             .request_id = request_id,
                             .stop = request.abandoned};
}

absl::Status CheckCaller(const client::Client& client, client::CallOptions options, common::v1::Role needed) {
  options.timeout = absl::Seconds(10);
  common::v1::GetCallerResponse caller;
  RETURN_IF_ERROR(client.Call(common::v1::GetCallerRequest(), caller, options));
  if (caller.role() >= needed) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat("this needs the role ", EnumWord(needed), ", and ",
                                                  Quoted(caller.name()), " has the role ",
                                                  EnumWord(caller.role())));
}

absl::StatusOr<std::string> ReadBody(const HttpRequest& request, uint64_t max_bytes, std::string_view limit) {
  absl::StatusOr<std::string> body = request.read_body(max_bytes);
  if (absl::IsOutOfRange(body.status())) return InvalidArgument("the body is past the limit of ", limit);
  return body;
}

absl::StatusOr<std::string> ReadJson(const HttpRequest& request) {
  return ReadBody(request, kMaxMessageBytes, "64 MiB a message");
}

absl::StatusOr<Table> ReadUpload(const HttpRequest& request) {
  const std::vector<std::string> known = {"name", "encoding", "delimiter", "sheet", "request", "format"};
  for (const auto& [parameter, value] : request.query) {
    if (std::ranges::count(known, parameter) == 0) {
      return InvalidArgument(NoSuch("parameter", parameter, known).message());
    }
  }
  const std::string name = request.Parameter("name");
  if (name.empty() || name.size() > kMaxNameBytes || !utf8_range::IsStructurallyValid(name)) {
    return InvalidArgument("give the file's name as the parameter name, in at most 1,024 bytes of UTF-8");
  }
  ASSIGN_OR_RETURN(const std::string bytes, ReadBody(request, kMaxFileBytes, "2 GiB a file"));
  return table_readers::ReadTable(name, bytes,
                                  {.encoding = request.Parameter("encoding"),
                                   .delimiter = request.Parameter("delimiter"),
                                   .sheet = request.Parameter("sheet")});
}

absl::StatusOr<Format> FormatFor(const HttpRequest& request, const google::protobuf::MethodDescriptor& method,
                                 Transfer transfer) {
  if (transfer != Transfer::kUpload) return transfer == Transfer::kDownload ? Format::kCsv : Format::kJson;
  const std::string format = request.Parameter("format");
  if (format.empty() || format == "json") return Format::kJson;
  if (format != "csv") return InvalidArgument(NoSuch("format", format, {"csv", "json"}).message());
  if (CarriesTable(*method.output_type())) return Format::kCsv;
  return InvalidArgument("the answer of ", method.name(), " has no table, so it cannot be CSV");
}

absl::StatusOr<HttpResponse> Respond(Format format, absl::StatusOr<std::string> answer) {
  HttpResponse response;
  ASSIGN_OR_RETURN(response.body, std::move(answer));
  if (format == Format::kJson) return response;
  // Without a byte-order mark, Excel reads the file in a legacy encoding.
  response.body.insert(0, "\xEF\xBB\xBF");
  response.content_type = "text/csv; charset=utf-8";
  response.headers["Content-Disposition"] = "attachment";
  return response;
}

}  // namespace

absl::StatusOr<HttpResponse> Forwarder::Admitted(const HttpRequest& request, Work work) {
  RETURN_IF_ERROR(admission_.Enter({.abandoned = [&] { return request.abandoned.stop_requested(); }}));
  const absl::Cleanup leave = [this] { admission_.Leave(); };
  return work();
}

absl::StatusOr<HttpResponse> Forwarder::Forward(const HttpRequest& request, const std::string& request_id,
                                                const std::string& process,
                                                const google::protobuf::MethodDescriptor& method,
                                                Transfer transfer) {
  ASSIGN_OR_RETURN(const client::CallOptions options, OptionsFor(request, request_id));
  ASSIGN_OR_RETURN(const Format format, FormatFor(request, method, transfer));
  const Transcoder transcoder{clients_.at(process), method, options, format};

  // Either way, a stranger who sends slowly holds no place in the queue.
  if (transfer != Transfer::kUpload && request.body_bytes.value_or(UINT64_MAX) <= kShortBodyBytes) {
    ASSIGN_OR_RETURN(const std::string json, ReadJson(request));
    return Admitted(request, [&] { return Respond(format, transcoder.Call(json)); });
  }
  RETURN_IF_ERROR(CheckCaller(transcoder.client, options, RoleFor(method)));
  return Admitted(request, [&]() -> absl::StatusOr<HttpResponse> {
    if (transfer != Transfer::kUpload) {
      ASSIGN_OR_RETURN(const std::string json, ReadJson(request));
      return Respond(format, transcoder.Call(json));
    }
    ASSIGN_OR_RETURN(const Table table, ReadUpload(request));
    return Respond(format, transcoder.Upload(request.Parameter("request"), table));
  });
}

absl::StatusOr<HttpResponse> Forwarder::Preview(const HttpRequest& request, const std::string& request_id) {
  ASSIGN_OR_RETURN(const client::CallOptions options, OptionsFor(request, request_id));
  // The services share their tokens, so any that is up can vouch for the caller.
  absl::Status checked = absl::UnavailableError("no service can check the token");
  for (const auto& [process, client] : clients_) {
    if (absl::IsUnavailable(checked)) checked = CheckCaller(client, options, common::v1::ROLE_READER);
  }
  RETURN_IF_ERROR(checked);
  return Admitted(request, [&]() -> absl::StatusOr<HttpResponse> {
    ASSIGN_OR_RETURN(const Table table, ReadUpload(request));
    return HttpResponse{.body = PreviewJson(table)};
  });
}

}  // namespace tundish::gateway
