#include "common/base/services.h"
#include "common/base/status.h"
#include "common/server/process.h"
#include "services/gateway/gateway.h"
#include "services/gateway/http_server.h"

namespace tundish::gateway {
namespace {

absl::Status Run(server::Process& process) {
  const server::ProcessFlags& flags = process.flags();
  Clients clients;
  for (const auto& [peer, address] : flags.peers) {
    ASSIGN_OR_RETURN(client::Client client, process.Connect(peer));
    clients.emplace(peer, std::move(client));
  }
  ASSIGN_OR_RETURN(const auto gateway,
                   Gateway::Make(std::move(clients), flags.server, flags.allowed_hosts, process.metrics()));
  RETURN_IF_ERROR(process.ExposeMetrics());
  ASSIGN_OR_RETURN(const auto server,
                   HttpServer::Start(flags.server, std::bind_front(&Gateway::Handle, gateway.get())));
  process.WaitForStop();
  return absl::OkStatus();
}

}  // namespace
}  // namespace tundish::gateway

int main(int argc, char** argv) {
  return tundish::server::Process::Main(
      {.name = "gateway",
       .description = "Serves the web console, and the API as JSON over HTTP",
       .calls = {tundish::kProcesses.begin() + 1, tundish::kProcesses.end() - 1},
       .is_gateway = true},
      argc, argv, tundish::gateway::Run);
}
