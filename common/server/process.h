// What every service's main() shares: flags, logs, metrics, its store, its peers and the wait for a signal.
#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/client/client.h"
#include "common/server/metrics.h"
#include "common/server/server.h"
#include "common/store/database.h"

namespace tundish::server {

struct ProcessSpec {
  // One of kProcesses.
  std::string name;
  std::string description;
  // The processes that it calls. Each gets a flag for its address.
  std::vector<std::string> calls;
  // One more, which may be in another cloud and so has a token and certificates of its own.
  std::string remote;
  // The gateway has no store and no tokens, and a flag for the host names that it answers to.
  bool is_gateway = false;
  bool runs_jobs = false;
  // It logs its answers, and retrains on their outcomes.
  bool learns = false;
};

struct ProcessFlags {
  ServerOptions server;
  std::string metrics;
  std::string database;
  std::string log_level = "info";
  std::map<std::string, std::string> peers;
  std::string token_file;
  std::string ca_file;
  std::string remote_address, remote_token_file;
  client::Security remote_security;
  std::vector<std::string> allowed_hosts;
  int job_workers = 2;
  int keep_jobs_days = 90;
  int keep_answers_days = 400;
  int keep_automatic_versions = 5;
};

class Process {
 public:
  // Parses the flags and calls `run`, before which no thread may be started. Returns the exit status.
  static int Main(const ProcessSpec& spec, int argc, char** argv,
                  absl::FunctionRef<absl::Status(Process&)> run);

  const std::string& name() const { return name_; }
  const std::vector<std::string>& arguments() const { return arguments_; }
  const ProcessFlags& flags() const { return flags_; }
  Metrics& metrics() { return metrics_; }

  absl::StatusOr<store::Database*> OpenDatabase();

  // `peer` is one of the spec's `calls`.
  absl::StatusOr<client::Client> Connect(const std::string& peer) const;

  absl::StatusOr<client::Client> ConnectRemote() const;

  // Serves gRPC and metrics until SIGINT or SIGTERM.
  absl::Status Serve(Handlers handlers);

  // The parts of Serve, for a process that runs a server of its own.
  absl::Status ExposeMetrics();
  void WaitForStop() const;

 private:
  Process() = default;

  std::string name_, remote_;
  std::vector<std::string> arguments_;
  ProcessFlags flags_;
  Metrics metrics_;
  std::unique_ptr<store::Database> database_;
};

}  // namespace tundish::server
