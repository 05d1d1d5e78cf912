// The only file that includes cpp-httplib, which is slow to compile.
#include "services/gateway/http_server.h"

#define CPPHTTPLIB_OPENSSL_SUPPORT
#define CPPHTTPLIB_LISTEN_BACKLOG 4096
#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <httplib.h>

#include <list>

#include "common/base/address.h"
#include "common/base/limits.h"
#include "common/base/periodic.h"
#include "common/base/status.h"

namespace tundish::gateway {
namespace {

// A connection holds a thread while it is open. The spare ones serve pages and refuse calls past the queue.
constexpr int kSpareThreads = 64;
constexpr int kMaxWaitingConnections = 768;
constexpr int kMaxPathBytes = 512;

// Only these requests go through the library's router, which is the one way to a body that is read on demand.
// Any that its pattern missed would be read whole, before any check.
bool HasReadableBody(const httplib::Request& request) {
  return request.method == "POST" && httplib::detail::expect_content(request) &&
         request.path.size() <= kMaxPathBytes && std::ranges::all_of(request.path, absl::ascii_isgraph);
}

HttpRequest WithoutBody(const httplib::Request& in) {
  HttpRequest request{.method = in.method, .path = in.path, .query = {in.params.begin(), in.params.end()}};
  for (const auto& [name, value] : in.headers) request.headers.emplace(absl::AsciiStrToLower(name), value);
  if (!in.has_header("Transfer-Encoding")) request.body_bytes = in.get_header_value_u64("Content-Length");
  return request;
}

absl::StatusOr<std::string> ReadBody(const HttpRequest& request, const httplib::ContentReader& reader,
                                     uint64_t max_bytes) {
  if (absl::StartsWithIgnoreCase(request.Header("content-type"), "multipart/")) {
    return InvalidArgument("send the content itself as the body, not a multipart form");
  }
  std::string body;
  bool fits = request.body_bytes.value_or(0) <= max_bytes;
  const bool whole = fits && reader([&](const char* bytes, size_t size) {
                       fits = body.size() + size <= max_bytes;
                       if (fits) body.append(bytes, size);
                       return fits && !request.abandoned.stop_requested();
                     });
  if (!fits) return absl::OutOfRangeError("the body is too long");
  if (!whole) return InvalidArgument("the body was cut off, or its transfer or content encoding is unknown");
  return body;
}

// Counts the connections that have a thread or wait for one.
class CountingPool : public httplib::TaskQueue {
 public:
  CountingPool(int threads, std::atomic<int>& connections)
      : connections_(connections), pool_(threads, 0, kMaxWaitingConnections) {}

  bool enqueue(std::function<void()> serve) override {
    ++connections_;
    const bool taken = pool_.enqueue([this, serve = std::move(serve)] {
      serve();
      --connections_;
    });
    if (!taken) --connections_;
    return taken;
  }
  void shutdown() override { pool_.shutdown(); }

 private:
  std::atomic<int>& connections_;
  httplib::ThreadPool pool_;
};

class HttplibServer : public HttpServer {
 public:
  HttplibServer(Handler handler, absl::Duration stop_grace)
      : handler_(std::move(handler)), stop_grace_(stop_grace) {}

  ~HttplibServer() override {
    if (!listener_.joinable()) return;
    {
      const std::lock_guard lock(mutex_);
      abandon_all_at_ = absl::Now() + stop_grace_;
    }
    server_->stop();
    listener_.join();
  }

  int port() const override { return port_; }

  absl::Status Listen(const server::ServerOptions& options) {
    RETURN_IF_ERROR(options.CheckProtected());
    ASSIGN_OR_RETURN(const Address address, Address::Parse(options.listen));
    if (options.cert_file.empty()) {
      server_ = std::make_unique<httplib::Server>();
    } else {
      server_ = std::make_unique<httplib::SSLServer>(options.cert_file.c_str(), options.key_file.c_str());
    }
    if (!server_->is_valid()) {
      return FailedPrecondition("cannot use the certificate ", Quoted(options.cert_file), " with the key ",
                                Quoted(options.key_file));
    }
    Configure(options.max_working + options.max_waiting + kSpareThreads);
    port_ = address.port == 0 ? server_->bind_to_any_port(address.host)
                              : (server_->bind_to_port(address.host, address.port) ? address.port : -1);
    if (port_ < 0) return FailedPrecondition("cannot listen on ", options.listen, "; is the port in use?");
    listener_ = std::thread([this] { server_->listen_after_bind(); });
    server_->wait_until_ready();
    return absl::OkStatus();
  }

 private:
  struct InProgress {
    const httplib::Request& request;
    std::stop_source stop;
    // Only a socket that nothing else reads can be looked at without blocking.
    bool reading = false;
  };

  void Configure(int threads) {
    most_kept_alive_ = threads - kSpareThreads / 2;
    server_->new_task_queue = [this, threads] { return new CountingPool(threads, connections_); };
    // Replaces the default, SO_REUSEPORT, under which a second gateway would silently share the port.
    server_->set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server_->set_tcp_nodelay(true);
    server_->set_keep_alive_max_count(10'000);
    // Above the handler's largest limit, so that its message is the one that callers get.
    server_->set_payload_max_length(kMaxFileBytes + (1 << 20));
    server_->set_pre_routing_handler([this](const httplib::Request& in, httplib::Response& out) {
      if (HasReadableBody(in)) return httplib::Server::HandlerResponse::Unhandled;
      Answer(in, nullptr, out);
      return httplib::Server::HandlerResponse::Handled;
    });
    server_->Post(".*", [this](const httplib::Request& in, httplib::Response& out,
                               const httplib::ContentReader& reader) { Answer(in, &reader, out); });
  }

  void Answer(const httplib::Request& in, const httplib::ContentReader* reader, httplib::Response& out) {
    std::unique_lock lock(mutex_);
    const auto entry = in_progress_.insert(in_progress_.end(), {in});
    lock.unlock();
    const absl::Cleanup forget = [&] {
      lock.lock();
      in_progress_.erase(entry);
    };
    const auto set_reading = [&](bool reading) {
      const std::lock_guard guard(mutex_);
      entry->reading = reading;
    };

    HttpRequest request = WithoutBody(in);
    request.abandoned = entry->stop.get_token();
    request.read_body = [&](uint64_t max_bytes) -> absl::StatusOr<std::string> {
      if (reader == nullptr) return "";
      set_reading(true);
      absl::StatusOr<std::string> body = ReadBody(request, *reader, max_bytes);
      set_reading(false);
      return body;
    };
    HttpResponse response = handler_(request);
    out.status = response.status;
    for (const auto& [name, value] : response.headers) out.set_header(name, value);
    // Callers that keep their connections would otherwise take every thread, and shut all others out.
    // The library itself closes after an error.
    if (connections_ > most_kept_alive_ && out.status < 400) out.set_header("Connection", "close");
    out.set_content(std::move(response.body), response.content_type);
  }

  void AbandonUnwanted() {
    const std::lock_guard lock(mutex_);
    const bool all = absl::Now() >= abandon_all_at_;
    for (InProgress& entry : in_progress_) {
      if (all || (!entry.reading && entry.request.is_connection_closed())) entry.stop.request_stop();
    }
  }

  const Handler handler_;
  const absl::Duration stop_grace_;
  std::unique_ptr<httplib::Server> server_;
  int port_ = 0;
  int most_kept_alive_ = 0;
  std::atomic<int> connections_ = 0;
  std::thread listener_;

  std::mutex mutex_;
  std::list<InProgress> in_progress_;
  absl::Time abandon_all_at_ = absl::InfiniteFuture();
  const Periodic watcher_{absl::Milliseconds(100), [this] { AbandonUnwanted(); }};
};

}  // namespace

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const server::ServerOptions& options,
                                                              Handler handler, absl::Duration stop_grace) {
  auto server = std::make_unique<HttplibServer>(std::move(handler), stop_grace);
  RETURN_IF_ERROR(server->Listen(options));
  return server;
}

}  // namespace tundish::gateway
