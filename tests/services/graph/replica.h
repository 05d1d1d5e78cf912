#pragma once

#include "services/graph/services.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_server.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::test {

namespace v1 = graph::v1;

// One process of the service. Its calls are about graph "g", as an editor.
struct Replica {
  explicit Replica(std::unique_ptr<store::Database> own) : database(std::move(own)) {}

  server::Handlers Mounted() const {
    server::Handlers handlers;
    services->Mount(handlers);
    return handlers;
  }

  absl::StatusOr<v1::ImportTableResponse> Import(const Table& table, const std::string& settings = "",
                                                 const std::string& graph = "g") const {
    v1::ImportTableResponse response;
    RETURN_IF_ERROR(
        client.Upload(Proto<v1::ImportTableRequest>("graph: '" + graph + "' " + settings), table, response));
    return response;
  }

  Table Export(const std::string& content = "UNSPECIFIED", const std::string& graph = "g") const {
    v1::ExportTableResponse first;
    return Must(client.DownloadTable(
        Proto<v1::ExportTableRequest>("graph: '" + graph + "' content: EXPORT_CONTENT_" + content), first));
  }

  // Each as "head relation tail", sorted.
  std::vector<std::string> Facts(const std::string& graph = "g") const {
    const Table table = Export("UNSPECIFIED", graph);
    std::vector<std::string> facts(table.rows());
    for (int row = 0; row < table.rows(); ++row)
      facts[row] = absl::StrCat(table.Cell(row, 0), " ", table.Cell(row, 1), " ", table.Cell(row, 2));
    std::ranges::sort(facts);
    return facts;
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Ask(const std::string& request) const {
    return test::Ask<Request, Response>(client, "graph: 'g' " + request);
  }
  auto Edit(const std::string& request) const {
    return Ask<v1::EditFactsRequest, v1::EditFactsResponse>(request);
  }
  auto Undo(int revision) const {
    return Ask<v1::UndoRevisionRequest, v1::UndoRevisionResponse>(absl::StrCat("revision: ", revision));
  }
  auto Neighbours(const std::string& request) const {
    return Ask<v1::ListNeighboursRequest, v1::ListNeighboursResponse>(request);
  }
  auto Get() const { return Ask<v1::GetGraphRequest, v1::GetGraphResponse>(""); }

  std::unique_ptr<store::Database> database;
  std::unique_ptr<graph::Services> services = Must(graph::Services::Open(*database));
  TestServer server{Mounted()};
  client::Client client = server.Connect("editor");
};

// A service on an SQLite store of its own, for what does not depend on the store.
class ServiceTest : public testing::Test {
 protected:
  TemporaryFolder folder_ = Must(TemporaryFolder::Make());
  Replica service_{Must(store::Database::Open(folder_.path(), "graph"))};
};

// RPC(service_, ProposeFacts, "facts { … }")
#define RPC(replica, Method, request) ((replica).Ask<v1::Method##Request, v1::Method##Response>(request))

}  // namespace tundish::test
