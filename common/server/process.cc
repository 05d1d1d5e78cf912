#include "common/server/process.h"

#include <sys/stat.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/periodic.h"
#include "common/base/services.h"
#include "common/base/status.h"
#include "common/base/stop_signals.h"
#include "common/base/token_file.h"
#include "common/server/audit_service.h"
#include "common/store/batch.h"

namespace tundish::server {
namespace {

// After the servers' grace for calls, and before `tundish up` or Docker would kill the process.
constexpr absl::Duration kStopLimit = absl::Seconds(8);

void AddRemoteFlags(const std::string& remote, ProcessFlags& flags, CLI::App& app) {
  const std::string flag = "--" + Dashed(remote);
  app.add_option(flag, flags.remote_address = Loopback(PortOf(remote)), "HOST:PORT of " + remote);
  app.add_option(flag + "-token-file", flags.remote_token_file,
                 "A file with the token that it calls that with")
      ->required();
  app.add_option(flag + "-ca", flags.remote_security.ca_file, "PEM authority of its certificate");
  CLI::Option* const certificate =
      app.add_option(flag + "-cert", flags.remote_security.cert_file, "PEM certificate chain to show it");
  app.add_option(flag + "-key", flags.remote_security.key_file, "PEM key of that certificate")
      ->needs(certificate);
}

absl::StatusOr<client::Client> Dial(const std::string& peer, const std::string& address,
                                    const std::string& token_file, client::Security security) {
  if (!token_file.empty()) {
    ASSIGN_OR_RETURN(security.token, ReadTokenFile(token_file));
  }
  return client::Client::Make(peer, address, security);
}

void AddFlags(const ProcessSpec& spec, ProcessFlags& flags, CLI::App& app) {
  ServerOptions& server = flags.server;
  server.listen = Loopback(PortOf(spec.name));
  server.max_working = std::max<int>(server.max_working, 2 * std::thread::hardware_concurrency());
  flags.metrics = Loopback(MetricsPortOf(spec.name));

  app.option_defaults()->always_capture_default();
  app.set_version_flag("--version", TUNDISH_VERSION);
  app.add_option("--listen", server.listen, "HOST:PORT to serve on");
  app.add_option("--metrics", flags.metrics, "HOST:PORT to serve /metrics on");
  app.add_option("--tls-cert", server.cert_file,
                 "PEM certificate chain, also shown to the services that it calls");
  app.add_option("--tls-key", server.key_file, "PEM key of that certificate");
  app.add_flag("--mesh-tls", server.mesh_tls,
               "A service mesh encrypts all traffic, so plain text may leave loopback");
  app.add_option("--threads", server.max_working, "Calls worked on at once")->check(CLI::Range(1, 1024));
  app.add_option("--queue", server.max_waiting, "Calls that may wait; more are refused")
      ->check(CLI::Range(0, 4096));
  app.add_option("--log-level", flags.log_level, "debug also logs every read")
      ->check(CLI::IsMember({"debug", "info", "warning", "error"}));
  for (const std::string& peer : spec.calls) {
    app.add_option("--" + Dashed(peer), flags.peers[peer] = Loopback(PortOf(peer)),
                   "HOST:PORT of " + peer + ", or several IPv4 ones with commas");
  }
  if (!spec.calls.empty())
    app.add_option("--tls-ca", flags.ca_file, "PEM authority of the services that it calls");
  if (spec.is_gateway) {
    app.add_option("--allow-host", flags.allowed_hosts,
                   "A host name that browsers reach it by, besides loopback");
    return;
  }
  app.add_option("--database", flags.database, "A folder for SQLite, or a postgresql:// URL")
      ->envname("TUNDISH_DATABASE")
      ->required();
  app.add_option("--tokens", server.tokens_file, "The file of token hashes")->required();
  app.add_option("--tls-client-ca", server.client_ca_file,
                 "PEM authority whose certificates callers must show");
  if (!spec.calls.empty()) {
    app.add_option("--token-file", flags.token_file,
                   "A file with the token that it calls other services with")
        ->required();
  }
  if (!spec.remote.empty()) AddRemoteFlags(spec.remote, flags, app);
  if (spec.learns) {
    app.add_option("--keep-answers-days", flags.keep_answers_days,
                   "How long a logged answer waits for its outcome")
        ->check(CLI::Range(1, 36500));
    app.add_option("--keep-automatic-versions", flags.keep_automatic_versions,
                   "Versions from retraining that are kept, besides those in use")
        ->check(CLI::Range(1, 1000));
  }
  if (spec.runs_jobs) {
    app.add_option("--job-workers", flags.job_workers, "Jobs run at once; 0 leaves them to other replicas")
        ->check(CLI::Range(0, 64));
    app.add_option("--keep-jobs-days", flags.keep_jobs_days, "How long a job is kept after its end")
        ->check(CLI::Range(1, 36500));
  }
}

}  // namespace

int Process::Main(const ProcessSpec& spec, int argc, char** argv,
                  absl::FunctionRef<absl::Status(Process&)> run) {
  Process process;
  process.name_ = spec.name;
  process.remote_ = spec.remote;
  process.arguments_.assign(argv, argv + argc);
  CLI::App app(spec.description, "tundish-" + Dashed(spec.name));
  AddFlags(spec, process.flags_, app);
  CLI11_PARSE(app, argc, argv);

  umask(0077);
  HoldStopSignals();
  std::signal(SIGPIPE, SIG_IGN);
  StartLogging(spec.name, process.flags_.log_level);
  const absl::Status status = run(process);
  if (!status.ok()) Log(LogLevel::kError, status.message());
  return status.ok() ? 0 : 1;
}

absl::StatusOr<store::Database*> Process::OpenDatabase() {
  ASSIGN_OR_RETURN(database_, store::Database::Open(flags_.database, name_));
  return database_.get();
}

absl::StatusOr<client::Client> Process::Connect(const std::string& peer) const {
  return Dial(peer, flags_.peers.at(peer), flags_.token_file,
              {.ca_file = flags_.ca_file,
               .cert_file = flags_.server.cert_file,
               .key_file = flags_.server.key_file,
               .mesh_tls = flags_.server.mesh_tls});
}

absl::StatusOr<client::Client> Process::ConnectRemote() const {
  client::Security security = flags_.remote_security;
  security.mesh_tls = flags_.server.mesh_tls;
  return Dial(remote_, flags_.remote_address, flags_.remote_token_file, std::move(security));
}

absl::Status Process::Serve(Handlers handlers) {
  const Periodic sweeper(absl::Minutes(10), [this] {
    if (database_ == nullptr) return;
    const absl::Status swept = store::SweepBatches(*database_, absl::Minutes(10));
    if (!swept.ok()) Log(LogLevel::kWarning, "cannot sweep unpublished writes: ", swept.message());
  });
  std::optional<AuditService> audit;
  if (database_ != nullptr) audit.emplace(*database_).Mount(handlers);
  const Periodic measuring(absl::Seconds(5), [this, gauges = handlers.gauges()] {
    for (const Handlers::Gauge& set : gauges) set(metrics_);
  });
  // First, so that a process which passes its health check has all its ports.
  RETURN_IF_ERROR(ExposeMetrics());
  ASSIGN_OR_RETURN(const auto server, Server::Start(flags_.server, std::move(handlers), metrics_));
  WaitForStop();
  return absl::OkStatus();
}

absl::Status Process::ExposeMetrics() {
  metrics_.SetGauge("tundish_build_info", "Always 1; the labels name the process and its version.",
                    {{"process", name_}, {"version", TUNDISH_VERSION}}, 1);
  return metrics_.Expose(flags_.metrics);
}

void Process::WaitForStop() const {
  Log(LogLevel::kInfo, "listening on ", flags_.server.listen);
  while (!StopSignalled(absl::Hours(1))) {
  }
  Log(LogLevel::kInfo, "stopping");
  // Neither a caller nor a long computation may hold the process up. Its store is safe against a sudden end.
  std::thread([] {
    absl::SleepFor(kStopLimit);
    Log(LogLevel::kWarning, "ending with calls still open");
    std::_Exit(0);
  }).detach();
}

}  // namespace tundish::server
