#include "services/graph/units/unit_service.h"

#include "common/base/status.h"
#include "common/store/requests.h"
#include "services/graph/units/genealogy.h"
#include "services/graph/units/population.h"
#include "services/graph/units/unit_import.h"
#include "services/graph/units/unit_writer.h"

namespace tundish::graph {
namespace {

using store::Transaction;
using units::UnitStore;

absl::Status CheckCount(int count) {
  if (count > 0 && count <= 10'000) return absl::OkStatus();
  return InvalidArgument("a call takes from 1 to 10,000 units, and this has ", count);
}

absl::Status Read(store::Database& database, absl::FunctionRef<absl::Status(UnitStore&)> work) {
  return database.Read([&](Transaction& transaction) {
    UnitStore store(transaction);
    return work(store);
  });
}

}  // namespace

absl::StatusOr<UnitService> UnitService::Open(store::Database& database) {
  RETURN_IF_ERROR(units::MigrateUnits(database));
  return UnitService(database);
}

void UnitService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &UnitService::Record);
  handlers.Add(this, &UnitService::Import);
  handlers.Add(this, &UnitService::Delete);
  handlers.Add(this, &UnitService::Get);
  handlers.Add(this, &UnitService::List);
  handlers.Add(this, &UnitService::Trace);
  handlers.Add(this, &UnitService::Count);
  handlers.Add(this, &UnitService::Associate);
}

absl::Status UnitService::Record(const Call& call, const v1::RecordUnitsRequest& request,
                                 v1::RecordUnitsResponse& response) {
  RETURN_IF_ERROR(CheckCount(request.units_size()));
  std::vector<v1::Unit> reports;
  units::Ids ids;
  for (const v1::Unit& unit : request.units()) {
    absl::StatusOr<v1::Unit> clean = units::Cleaned(unit);
    if (!clean.ok())
      return WithContext(clean.status(), absl::StrCat("unit ", reports.size() + 1, ", ", Quoted(unit.id())));
    units::AddIdsOf(reports.emplace_back(*std::move(clean)), ids);
  }
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) -> absl::Status {
    units::UnitWriter writer(transaction);
    RETURN_IF_ERROR(writer.Fetch(ids));
    for (const v1::Unit& report : reports) RETURN_IF_ERROR(writer.Add(report, request.replace()));
    return writer.Flush(
        [&](const std::string&, units::Change change) { units::Count(change, *response.mutable_changes()); });
  });
}

absl::Status UnitService::Import(const Call& call, const v1::ImportUnitsRequest& request, const Table& table,
                                 v1::ImportUnitsResponse& response) {
  return units::Import(database_, call, request, table, response);
}

absl::Status UnitService::Delete(const Call& call, const v1::DeleteUnitsRequest& request,
                                 v1::DeleteUnitsResponse& response) {
  RETURN_IF_ERROR(CheckCount(request.ids_size()));
  units::Ids ids;
  for (const std::string& id : request.ids()) {
    ASSIGN_OR_RETURN(ids.emplace_back(), units::CleanName("an id", id));
  }
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) -> absl::Status {
    units::UnitWriter writer(transaction);
    ASSIGN_OR_RETURN(const int deleted, writer.Delete(ids));
    response.set_deleted(deleted);
    return writer.Flush([](const std::string&, units::Change) {});
  });
}

absl::Status UnitService::Get(const Call&, const v1::GetUnitRequest& request, v1::GetUnitResponse& response) {
  return Read(database_, [&](UnitStore& store) { return units::Describe(store, request.id(), response); });
}

absl::Status UnitService::List(const Call&, const v1::ListUnitsRequest& request,
                               v1::ListUnitsResponse& response) {
  return Read(database_, [&](UnitStore& store) { return store.List(request, response); });
}

absl::Status UnitService::Trace(const Call& call, const v1::TraceUnitsRequest& request,
                                v1::TraceUnitsResponse& response) {
  return Read(database_, [&](UnitStore& store) { return units::Trace(store, call, request, response); });
}

absl::Status UnitService::Count(const Call&, const v1::CountUnitsRequest&, v1::CountUnitsResponse& response) {
  return Read(database_, [&](UnitStore& store) { return store.Count(response); });
}

absl::Status UnitService::Associate(const Call& call, const v1::FindAssociationsRequest& request,
                                    v1::FindAssociationsResponse& response) {
  ASSIGN_OR_RETURN(const units::Population population, database_.ReadValue([&](Transaction& transaction) {
    UnitStore store(transaction);
    return units::LoadPopulation(store, call, request, response);
  }));
  units::FindAssociations(population, response);
  return absl::OkStatus();
}

}  // namespace tundish::graph
