#include "common/client/client.h"

#include <absl/strings/ascii.h>
#include <absl/time/clock.h>
#include <arpa/inet.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/impl/proto_utils.h>
#include <grpcpp/support/sync_stream.h>

#include "common/base/address.h"
#include "common/base/crypto.h"
#include "common/base/files.h"
#include "common/base/limits.h"
#include "common/base/rpc_methods.h"
#include "common/base/status.h"
#include "common/table/table_stream.h"
#include "grpc/health/v1/health.pb.h"

namespace tundish::client {
namespace {

using grpc::internal::RpcMethod;
using Message = google::protobuf::Message;

// By default gRPC reads sockets on a pool of its own and hands each call from thread to thread, which takes
// more of a short call's time than all its work. This has the threads that wait for calls and answers read
// them. gRPC takes such settings only from the environment, so they are made before main, unless the user has
// made others.
[[maybe_unused]] const bool polls_on_calling_threads =
    setenv("GRPC_EXPERIMENTS",
           "-event_engine_client,-event_engine_listener,-event_engine_for_all_other_endpoints", 0) == 0 &&
    // How soon a channel without calls notices that its service is back.
    setenv("GRPC_CLIENT_CHANNEL_BACKUP_POLL_INTERVAL_MS", "100", 0) == 0;

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

std::string PathOf(const Message& request) { return MethodPath(MethodTaking(*request.GetDescriptor())); }

bool FitsHeader(std::string_view text) {
  return text.size() <= 256 && std::ranges::all_of(text, absl::ascii_isgraph);
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials(bool stays_local,
                                                                      const Security& security) {
  if (security.ca_file.empty() && (stays_local || security.mesh_tls))
    return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions tls;
  if (!security.ca_file.empty()) {
    ASSIGN_OR_RETURN(tls.pem_root_certs, ReadFile(security.ca_file));
  }
  if (!security.cert_file.empty()) {
    ASSIGN_OR_RETURN(tls.pem_cert_chain, ReadFile(security.cert_file));
    ASSIGN_OR_RETURN(tls.pem_private_key, ReadFile(security.key_file));
  }
  return grpc::SslCredentials(tls);
}

}  // namespace

absl::StatusOr<Client> Client::Make(std::string process, std::string address, const Security& security) {
  const std::vector<std::string> replicas = absl::StrSplit(address, ',');
  bool stays_local = true;
  for (const std::string& replica : replicas) {
    ASSIGN_OR_RETURN(const Address parsed, Address::Parse(replica));
    if (in_addr number; replicas.size() > 1 && inet_pton(AF_INET, parsed.host.c_str(), &number) != 1)
      return InvalidArgument("a list of replicas takes IPv4 addresses, and ", Quoted(replica),
                             " is none; give one name that resolves to them all");
    stays_local = stays_local && parsed.IsLoopback();
  }
  ASSIGN_OR_RETURN(const auto credentials, Credentials(stays_local, security));
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetLoadBalancingPolicyName("round_robin");
  // A proxy from the environment would see the tokens of calls that are in plain text because they stay
  // local.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  Client client;
  client.channel_ = grpc::CreateCustomChannel((replicas.size() > 1 ? "ipv4:" : "dns:///") + address,
                                              credentials, arguments);
  client.process_ = std::move(process);
  client.address_ = std::move(address);
  client.token_ = security.token;
  return client;
}

absl::Status Client::Retried(const CallOptions& options, Attempt attempt) const {
  const std::string& token = options.token ? *options.token : token_;
  const std::string request_id = options.request_id.empty() ? RandomHex(12) : options.request_id;
  // gRPC aborts on a header that it cannot send.
  if (!FitsHeader(token)) return absl::UnauthenticatedError("the token has characters that no token has");
  if (!FitsHeader(request_id)) return InvalidArgument("a request id must be printable ASCII without spaces");
  const absl::Time deadline = absl::Now() + options.timeout;
  std::optional<absl::Time> give_up;
  for (absl::Duration pause = absl::Milliseconds(50);; pause = std::min(2 * pause, absl::Milliseconds(500))) {
    grpc::ClientContext context;
    context.set_deadline(absl::ToChronoTime(deadline));
    if (!token.empty()) context.AddMetadata("authorization", "Bearer " + token);
    context.AddMetadata("x-request-id", request_id);
    const std::stop_callback cancel(options.stop, [&context] { context.TryCancel(); });
    bool repeatable = true;
    absl::Status status = attempt(context, repeatable);
    if (!absl::IsUnavailable(status)) return status;
    if (!give_up) give_up = std::min(deadline, absl::Now() + options.retry_for);
    if (!repeatable || absl::Now() + pause > *give_up) {
      // Only a service that took the call sends this trailer.
      if (context.GetServerTrailingMetadata().contains("x-request-id")) return status;
      return absl::UnavailableError(
          absl::StrCat("cannot reach ", process_, " at ", address_, " (", status.message(), ")"));
    }
    absl::SleepFor(pause);
  }
}

absl::Status Client::Call(const Message& request, Message& response, const CallOptions& options) const {
  if (request.ByteSizeLong() > kMaxMessageBytes)
    return InvalidArgument("the request is past the limit of 64 MiB a message; send less at once");
  const std::string path = PathOf(request);
  return Retried(options, [&](grpc::ClientContext& context, bool&) {
    return FromGrpc(grpc::internal::BlockingUnaryCall(
        channel_.get(), RpcMethod(path.c_str(), RpcMethod::NORMAL_RPC), &context, request, &response));
  });
}

absl::Status Client::Upload(const Message& request, const Table& table, Message& response,
                            const CallOptions& options) const {
  const std::string path = PathOf(request);
  return Retried(options, [&](grpc::ClientContext& context, bool&) {
    // Callers that are refused would otherwise take the time and the bandwidth of those that are not.
    context.AddMetadata("x-await-admission", "1");
    const std::unique_ptr<grpc::ClientWriter<Message>> writer(
        grpc::internal::ClientWriterFactory<Message>::Create(
            channel_.get(), RpcMethod(path.c_str(), RpcMethod::CLIENT_STREAMING), &context, &response));
    writer->WaitForInitialMetadata();
    if (context.GetServerInitialMetadata().contains("x-admitted")) {
      const std::unique_ptr<Message> part(request.New());
      part->CopyFrom(request);
      SendTable(table, *part, [&](const Message& message) { return writer->Write(message); });
    }
    writer->WritesDone();
    return FromGrpc(writer->Finish());
  });
}

absl::Status Client::ReadStream(const Message& request, const CallOptions& options, Reader reader) const {
  const std::string path = PathOf(request);
  return Retried(options, [&](grpc::ClientContext& context, bool& repeatable) {
    const std::unique_ptr<grpc::ClientReader<Message>> stream(
        grpc::internal::ClientReaderFactory<Message>::Create(
            channel_.get(), RpcMethod(path.c_str(), RpcMethod::SERVER_STREAMING), &context, request));
    bool ended = false;
    const absl::Status read = reader([&](Message& part) {
      ended = !stream->Read(&part);
      repeatable = repeatable && ended;
      return !ended;
    });
    if (!ended) context.TryCancel();
    const absl::Status finished = FromGrpc(stream->Finish());
    return ended && !finished.ok() ? finished : read;
  });
}

absl::Status Client::Download(const Message& request, Message& part,
                              absl::FunctionRef<absl::Status()> received, const CallOptions& options) const {
  return ReadStream(request, options, [&](absl::FunctionRef<bool(Message&)> read) -> absl::Status {
    while (read(part)) RETURN_IF_ERROR(received());
    return absl::OkStatus();
  });
}

absl::StatusOr<Table> Client::DownloadTable(const Message& request, Message& first,
                                            const CallOptions& options) const {
  Table table;
  RETURN_IF_ERROR(ReadStream(request, options, [&](absl::FunctionRef<bool(Message&)> read) -> absl::Status {
    ASSIGN_OR_RETURN(table,
                     ReceiveTable(first, [&](Message& part) -> absl::StatusOr<bool> { return read(part); }));
    return absl::OkStatus();
  }));
  return table;
}

absl::Status Client::CheckHealth(absl::Duration timeout) const {
  grpc::health::v1::HealthCheckResponse response;
  RETURN_IF_ERROR(
      Call(grpc::health::v1::HealthCheckRequest(), response, {.timeout = timeout, .retry_for = {}}));
  if (response.status() == grpc::health::v1::HealthCheckResponse::SERVING) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(process_, " is stopping"));
}

}  // namespace tundish::client
