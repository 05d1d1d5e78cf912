#include "services/gateway/transcoder.h"

#include "common/base/limits.h"
#include "common/base/rpc_methods.h"
#include "common/base/status.h"
#include "common/table/csv_writer.h"
#include "common/table/table_stream.h"
#include "services/gateway/json.h"

namespace tundish::gateway {
namespace {

namespace pb = google::protobuf;
using MessagePtr = std::unique_ptr<pb::Message>;

MessagePtr Empty(const pb::Descriptor& type) { return MessagePtr(Prototype(type).New()); }

absl::StatusOr<MessagePtr> Parse(const pb::Descriptor& type, std::string_view json) {
  MessagePtr message = Empty(type);
  RETURN_IF_ERROR(FromJson(json, *message));
  return message;
}

absl::StatusOr<std::string> CallStreamed(const Transcoder& call, const pb::Message& request) {
  const MessagePtr part = Empty(*call.method.output_type());
  if (call.format == Format::kCsv) {
    ASSIGN_OR_RETURN(const Table table, call.client.DownloadTable(request, *part, call.options));
    return ToCsv(table);
  }
  std::string array = "[";
  const auto received = [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const std::string json, ToJson(*part));
    absl::StrAppend(&array, array.size() > 1 ? "," : "", json);
    if (array.size() <= kMaxMessageBytes) return absl::OkStatus();
    return InvalidArgument("the answer is past the limit of 64 MiB as JSON; use /download or gRPC");
  };
  RETURN_IF_ERROR(call.client.Download(request, *part, received, call.options));
  return std::move(array) + "]";
}

// `table` is read only by a method that takes a stream.
absl::StatusOr<std::string> Send(const Transcoder& call, const pb::Message& request, const Table& table) {
  if (call.method.server_streaming()) return CallStreamed(call, request);
  const MessagePtr response = Empty(*call.method.output_type());
  RETURN_IF_ERROR(call.method.client_streaming() ? call.client.Upload(request, table, *response, call.options)
                                                 : call.client.Call(request, *response, call.options));
  if (call.format == Format::kJson) return ToJson(*response);
  ASSIGN_OR_RETURN(const Table answer, Table::FromProto(TableIn(*response)));
  if (answer.width() > 0) return ToCsv(answer);
  return InvalidArgument(call.method.name(), " answered without a table; ask for one in the request");
}

}  // namespace

absl::StatusOr<std::string> Transcoder::Call(std::string_view request_json) const {
  ASSIGN_OR_RETURN(const MessagePtr request, Parse(*method.input_type(), request_json));
  Table table;
  if (method.client_streaming()) {
    ASSIGN_OR_RETURN(table, Table::FromProto(TableIn(*request)));
    TableIn(*request).Clear();
  }
  return Send(*this, *request, table);
}

absl::StatusOr<std::string> Transcoder::Upload(std::string_view request_json, const Table& table) const {
  ASSIGN_OR_RETURN(const MessagePtr request, Parse(*method.input_type(), request_json));
  if (TableIn(*request).ByteSizeLong() > 0) {
    return InvalidArgument("an upload's table is its body; leave it out of the request");
  }
  if (!method.client_streaming()) {
    const int rows = table.ToProto(TableIn(*request), 0, table.rows(), kMaxMessageBytes);
    if (rows < table.rows() || request->ByteSizeLong() > kMaxMessageBytes) {
      return InvalidArgument(table.source(), " is past the limit of 64 MiB a message, which holds for ",
                             method.name(), "; split the file");
    }
  }
  return Send(*this, *request, table);
}

}  // namespace tundish::gateway
