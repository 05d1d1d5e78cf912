#include "common/base/status.h"
#include "common/server/handlers_of.h"
#include "common/server/process.h"
#include "services/rule_miner/miner_service.h"

namespace tundish::rule_miner {
namespace {

absl::Status Run(server::Process& process) {
  ASSIGN_OR_RETURN(store::Database* const database, process.OpenDatabase());
  ASSIGN_OR_RETURN(const Pools pools, Pools::Open(*database));
  MinerService service(pools);
  return process.Serve(server::HandlersOf(service));
}

}  // namespace
}  // namespace tundish::rule_miner

int main(int argc, char** argv) {
  return tundish::server::Process::Main(
      {.name = "rule_miner", .description = "Proposes chain rules, without seeing any fact."}, argc, argv,
      tundish::rule_miner::Run);
}
