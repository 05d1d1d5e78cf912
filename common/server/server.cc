#include "common/server/server.h"

#include <absl/cleanup/cleanup.h>
#include <absl/crc/crc32c.h>
#include <absl/strings/match.h>
#include <absl/time/clock.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/proto_utils.h>
#include <grpcpp/support/method_handler.h>

#include "common/base/address.h"
#include "common/base/crypto.h"
#include "common/base/enum_words.h"
#include "common/base/files.h"
#include "common/base/limits.h"
#include "common/base/log.h"
#include "common/base/periodic.h"
#include "common/base/rpc_methods.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/server/admission.h"
#include "common/server/tokens.h"
#include "common/table/table_stream.h"

namespace tundish::server {
namespace {

namespace pb = google::protobuf;
using grpc::ByteBuffer;
using grpc::internal::RpcMethod;

// Percent-encoding can triple it, and clients refuse trailers past 8 KiB.
constexpr int kMaxErrorBytes = 2000;
constexpr int kMaxRequestIdBytes = 256;
// gRPC's own health check and reflection take requests in unasked. Past this it ends calls and connections.
constexpr size_t kMaxBufferedBytes = size_t{32} * kMaxMessageBytes;
constexpr int kUnreadBytes = 2 << 20;
constexpr absl::Duration kStopGrace = absl::Seconds(5);

struct Method {
  explicit Method(const Handlers::Entry& entry)
      : descriptor(MethodTaking(*entry.request)),
        name(absl::StrCat(descriptor.service()->name(), "/", descriptor.name())),
        path(MethodPath(descriptor)),
        role(RoleFor(descriptor)),
        writes(entry.request->FindFieldByName("request_id") != nullptr),
        handle(entry.handle) {}

  const pb::MethodDescriptor& descriptor;
  const std::string name;
  const std::string path;
  const common::v1::Role role;
  const bool writes;
  const std::function<absl::Status(const Handlers::Exchange&)> handle;
};

// A call's messages, as bytes: none is read before the call has been admitted.
struct Wire {
  absl::FunctionRef<bool(ByteBuffer&)> read;
  absl::FunctionRef<bool(ByteBuffer&)> write;
  absl::FunctionRef<void()> send_headers;
};

std::string_view HeaderOf(const grpc::ServerContext& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  return found == context.client_metadata().end()
             ? ""
             : std::string_view(found->second.data(), found->second.size());
}

std::string_view BearerToken(const grpc::ServerContext& context) {
  const std::string_view header = HeaderOf(context, "authorization");
  return absl::StartsWithIgnoreCase(header, "Bearer ") ? Trimmed(header.substr(7)) : "";
}

// The same for equal requests, whatever order their maps are in.
std::string Fingerprint(const pb::Message& request, const Table& uploaded) {
  std::string bytes;
  {
    pb::io::StringOutputStream stream(&bytes);
    pb::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    request.SerializeToCodedStream(&coded);
  }
  // It has only to notice an id that is reused by mistake, so a large table gets a fast checksum.
  absl::StrAppend(&bytes, uploaded.source(), ":", uploaded.rows());
  for (int c = 0; c < uploaded.width(); ++c) {
    const Column& column = uploaded.column(c);
    absl::StrAppend(&bytes, ":", column.name(), ":",
                    static_cast<uint32_t>(absl::ComputeCrc32c(column.JoinedText())));
  }
  return Sha256Hex(bytes);
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Credentials(const ServerOptions& options) {
  RETURN_IF_ERROR(options.CheckProtected());
  if (options.cert_file.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls;
  auto& pair = tls.pem_key_cert_pairs.emplace_back();
  ASSIGN_OR_RETURN(pair.cert_chain, ReadFile(options.cert_file));
  ASSIGN_OR_RETURN(pair.private_key, ReadFile(options.key_file));
  if (!options.client_ca_file.empty()) {
    ASSIGN_OR_RETURN(tls.pem_root_certs, ReadFile(options.client_ca_file));
    tls.client_certificate_request = GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  return grpc::SslServerCredentials(tls);
}

class GrpcServer : public Server {
 public:
  GrpcServer(const ServerOptions& options, std::unique_ptr<TokenChecker> tokens, Metrics& metrics)
      : tokens_(std::move(tokens)), metrics_(metrics), admission_(options.max_working, options.max_waiting) {}

  ~GrpcServer() override {
    if (server_ == nullptr) return;
    server_->GetHealthCheckService()->Shutdown();
    server_->Shutdown(absl::ToChronoTime(absl::Now() + kStopGrace));
  }

  int port() const override { return port_; }

  absl::Status Listen(const ServerOptions& options, Handlers handlers) {
    ASSIGN_OR_RETURN(const auto credentials, Credentials(options));
    handlers.Add(this, &GrpcServer::GetCaller);
    for (const Handlers::Entry& entry : handlers.entries()) {
      const Method& method = methods_.emplace_back(entry);
      services_[method.descriptor.service()].Add(*this, method);
    }

    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    for (auto& [descriptor, service] : services_) builder.RegisterService(&service);
    builder.AddListeningPort(options.listen, credentials, &port_);
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    // A caller that vanishes in the middle of a stream must not hold its place for long.
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
    // Clients look a name up again when a connection ends, and so find replicas that were added. Calls go on.
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, 300'000);
    // What a call may send before it is read. gRPC would widen that until waiting calls had sent everything.
    builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kUnreadBytes);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, kUnreadBytes);
    builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
    // The spare threads poll, and tell callers that the queue is full.
    builder.SetResourceQuota(grpc::ResourceQuota()
                                 .SetMaxThreads(options.max_working + options.max_waiting + 16)
                                 .Resize(kMaxBufferedBytes));
    // With fewer, gRPC ends and starts a thread for many of the calls.
    builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, options.max_working);
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) {
      return FailedPrecondition(
          "cannot listen on ", options.listen, "; is the port in use",
          options.cert_file.empty() ? "?" : ", or the certificate or its key not valid?");
    }
    for (const auto& [descriptor, service] : services_) {
      server_->GetHealthCheckService()->SetServingStatus(std::string(descriptor->full_name()), true);
    }
    return absl::OkStatus();
  }

 private:
  // What protoc would generate, made from descriptors instead.
  class Service : public grpc::Service {
   public:
    void Add(GrpcServer& server, const Method& method) {
      using Context = grpc::ServerContext;
      const auto answer = [&server, &method](Context* context, const Wire& wire) {
        return server.Answer(method, *context, wire);
      };
      // Every method reads its request as a stream. gRPC would otherwise take in the whole of it, before the
      // token or the queue had been looked at, and from any number of callers at once.
      if (method.descriptor.server_streaming()) {
        Add<grpc::internal::BidiStreamingHandler<Service, ByteBuffer, ByteBuffer>>(
            method, RpcMethod::BIDI_STREAMING,
            [=](Service*, Context* context, grpc::ServerReaderWriter<ByteBuffer, ByteBuffer>* stream) {
              return answer(context, {[&](ByteBuffer& bytes) { return stream->Read(&bytes); },
                                      [&](ByteBuffer& bytes) { return stream->Write(bytes); },
                                      [&] { stream->SendInitialMetadata(); }});
            });
      } else {
        Add<grpc::internal::ClientStreamingHandler<Service, ByteBuffer, ByteBuffer>>(
            method, RpcMethod::CLIENT_STREAMING,
            [=](Service*, Context* context, grpc::ServerReader<ByteBuffer>* in, ByteBuffer* out) {
              return answer(context, {[&](ByteBuffer& bytes) { return in->Read(&bytes); },
                                      [&](ByteBuffer& bytes) { return out->Swap(&bytes), true; },
                                      [&] { in->SendInitialMetadata(); }});
            });
      }
    }

   private:
    template <typename Handler, typename Function>
    void Add(const Method& method, RpcMethod::RpcType type, Function function) {
      AddMethod(new grpc::internal::RpcServiceMethod(method.path.c_str(), type, new Handler(function, this)));
    }
  };

  absl::Status GetCaller(const Call& call, const common::v1::GetCallerRequest&,
                         common::v1::GetCallerResponse& response) {
    response.set_name(call.caller);
    response.set_role(call.role);
    return absl::OkStatus();
  }

  grpc::Status Answer(const Method& method, grpc::ServerContext& context, const Wire& wire) {
    const absl::Time start = absl::Now();
    Call call{.method = method.name,
              .request_id = std::string(HeaderOf(context, "x-request-id")),
              .abandoned = [&context] { return context.IsCancelled(); }};
    if (call.request_id.empty()) call.request_id = RandomHex(12);
    context.AddTrailingMetadata("x-request-id", call.request_id.substr(0, kMaxRequestIdBytes));
    absl::Status status;
    try {
      status = Admit(method, context, wire, call);
    } catch (const std::exception& error) {
      status = absl::InternalError(error.what());
    }
    const absl::Duration took = absl::Now() - start;
    metrics_.CountRequest(method.name, status.code(), took);
    const LogLevel level = absl::IsInternal(status) || absl::IsDataLoss(status) ? LogLevel::kError
                           : method.writes || !status.ok()                      ? LogLevel::kInfo
                                                                                : LogLevel::kDebug;
    const std::string message = Abbreviated(status.message(), kMaxErrorBytes);
    if (Logs(level)) {
      Log(level, "request=", Quoted(call.request_id), " caller=", call.caller, " method=", method.name,
          " code=", absl::StatusCodeToString(status.code()), " ms=", absl::ToDoubleMilliseconds(took), " ",
          message);
    }
    return {static_cast<grpc::StatusCode>(status.code()), message};
  }

  absl::Status Admit(const Method& method, grpc::ServerContext& context, const Wire& wire, Call& call) {
    ASSIGN_OR_RETURN(const Grant grant, tokens_->Check(BearerToken(context), absl::Now()));
    call.caller = grant.name;
    call.role = grant.role;
    call.pool = grant.pool;
    if (grant.role < method.role) {
      return absl::PermissionDeniedError(absl::StrCat(method.name, " needs the role ", EnumWord(method.role),
                                                      ", and ", Quoted(grant.name), " has the role ",
                                                      EnumWord(grant.role)));
    }
    RETURN_IF_ERROR(admission_.Enter(call));
    const absl::Cleanup leave = [this] { admission_.Leave(); };
    if (!HeaderOf(context, "x-await-admission").empty()) {
      context.AddInitialMetadata("x-admitted", "1");
      wire.send_headers();
    }
    return Run(method, wire, call);
  }

  static absl::Status Run(const Method& method, const Wire& wire, Call& call) {
    const auto receive = [&](pb::Message& message) -> absl::StatusOr<bool> {
      ByteBuffer bytes;
      if (!wire.read(bytes)) return false;
      if (grpc::SerializationTraits<pb::Message>::Deserialize(&bytes, &message).ok()) return true;
      return InvalidArgument("the request is not a valid ", message.GetTypeName(),
                             "; its text must be UTF-8");
    };
    absl::Status sent;
    const auto send = [&](const pb::Message& message) {
      ByteBuffer bytes;
      bool owned = false;
      if (!grpc::SerializationTraits<pb::Message>::Serialize(message, &bytes, &owned).ok() ||
          bytes.Length() > kMaxMessageBytes) {
        sent = InvalidArgument("the answer is past the limit of 64 MiB a message; ask for less at a time");
      } else if (!wire.write(bytes)) {
        sent = absl::CancelledError("the caller has gone");
      }
      return sent.ok();
    };

    // Enough for most calls, which then never ask the allocator.
    alignas(8) std::array<char, 48 << 10> first_block;
    pb::Arena arena(first_block.data(), first_block.size());
    pb::Message& request = *Prototype(*method.descriptor.input_type()).New(&arena);
    pb::Message& response = *Prototype(*method.descriptor.output_type()).New(&arena);
    Table uploaded;
    if (method.descriptor.client_streaming()) {
      ASSIGN_OR_RETURN(uploaded, ReceiveTable(request, receive));
      RETURN_IF_ERROR(call.CheckWanted());
    } else {
      ASSIGN_OR_RETURN(const bool received, receive(request));
      if (!received) return InvalidArgument("the call ended before its whole request had come");
    }
    if (method.writes) {
      if (std::string own = RequestIdOf(request); !own.empty()) call.request_id = std::move(own);
      if (call.request_id.size() > kMaxRequestIdBytes || absl::StrContains(call.request_id, '\0')) {
        return InvalidArgument("request_id must be text of at most ", kMaxRequestIdBytes, " bytes");
      }
      call.request_sha256 = Fingerprint(request, uploaded);
    }
    RETURN_IF_ERROR(method.handle({call, request, uploaded, response, send}));
    if (!method.descriptor.server_streaming()) send(response);
    return sent;
  }

  const std::unique_ptr<TokenChecker> tokens_;
  Metrics& metrics_;
  Admission admission_;
  std::list<Method> methods_;
  std::map<const pb::ServiceDescriptor*, Service> services_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
  const Periodic measuring_{
      absl::Seconds(1), [this] {
        const auto [working, waiting] = admission_.load();
        for (const auto& [state, calls] : {std::pair("working", working), std::pair("waiting", waiting)})
          metrics_.SetGauge("tundish_calls", "Calls that are being worked on, and that wait their turn.",
                            {{"state", state}}, calls);
      }};
};

}  // namespace

absl::Status ServerOptions::CheckProtected() const {
  ASSIGN_OR_RETURN(const Address address, Address::Parse(listen));
  if (cert_file.empty() != key_file.empty() || (cert_file.empty() && !client_ca_file.empty())) {
    return InvalidArgument("TLS needs both --tls-cert and --tls-key");
  }
  if (address.IsLoopback() || !cert_file.empty() || mesh_tls) return absl::OkStatus();
  return FailedPrecondition(
      listen,
      " can be reached from other machines: give --tls-cert and --tls-key, or --mesh-tls "
      "if a service mesh encrypts the traffic");
}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options, Handlers handlers,
                                                      Metrics& metrics) {
  ASSIGN_OR_RETURN(auto tokens, TokenChecker::Open(options.tokens_file));
  auto server = std::make_unique<GrpcServer>(options, std::move(tokens), metrics);
  RETURN_IF_ERROR(server->Listen(options, std::move(handlers)));
  return server;
}

}  // namespace tundish::server
