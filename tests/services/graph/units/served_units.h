#pragma once

#include "common/server/handlers_of.h"
#include "services/graph/units/unit_service.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_server.h"

namespace tundish::graph {

// A UnitService on an empty store, called through gRPC with requests in text form.
class ServedUnits {
 public:
  explicit ServedUnits(store::Database& database)
      : service_(test::Must(UnitService::Open(database))),
        server_(server::HandlersOf(service_)),
        client_(server_.Connect()) {}

  const client::Client& client() const { return client_; }
  client::Client reader() const { return server_.Connect("reader"); }

  absl::StatusOr<v1::RecordUnitsResponse> Record(const std::string& request) const {
    return test::Ask<v1::RecordUnitsRequest, v1::RecordUnitsResponse>(client_, request);
  }
  absl::StatusOr<v1::GetUnitResponse> Get(const std::string& id) const {
    return test::Ask<v1::GetUnitRequest, v1::GetUnitResponse>(client_, "id: '" + id + "'");
  }
  absl::StatusOr<v1::TraceUnitsResponse> Trace(const std::string& request) const {
    return test::Ask<v1::TraceUnitsRequest, v1::TraceUnitsResponse>(client_, request);
  }

 private:
  UnitService service_;
  test::TestServer server_;
  client::Client client_;
};

template <typename Units>
std::vector<std::string> IdsOf(const Units& units) {
  std::vector<std::string> ids;
  for (const auto& unit : units) ids.push_back(unit.id());
  return ids;
}

}  // namespace tundish::graph
