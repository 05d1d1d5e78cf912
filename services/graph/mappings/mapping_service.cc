#include "services/graph/mappings/mapping_service.h"

#include "common/base/enum_words.h"
#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/store/requests.h"
#include "services/graph/json.h"
#include "services/graph/mappings/sheet_layout.h"

namespace tundish::graph {
namespace {

using store::Transaction;

constexpr size_t kMaxMappingBytes = 60'000;

constexpr std::string_view kMigrations[] = {
    "CREATE TABLE graph_mappings (name TEXT PRIMARY KEY, body BYTEA NOT NULL);"};

absl::StatusOr<std::vector<std::string>> Names(Transaction& transaction) {
  return transaction.QueryTexts("SELECT name FROM graph_mappings ORDER BY name");
}

absl::StatusOr<v1::Mapping> Find(Transaction& transaction, const std::string& name) {
  RETURN_IF_ERROR(CheckIdentifier("mapping", name));
  v1::Mapping mapping;
  RETURN_IF_ERROR(transaction.Query("SELECT body FROM graph_mappings WHERE name = $1", {name},
                                    [&](const store::Row& row) { return row.Parse(0, mapping); }));
  if (!mapping.name().empty()) return mapping;
  ASSIGN_OR_RETURN(const auto names, Names(transaction));
  return NoSuch("mapping", name, names);
}

}  // namespace

absl::Status MigrateMappings(store::Database& database) { return database.Migrate("mappings", kMigrations); }

absl::StatusOr<v1::ImportTableRequest> WithMapping(store::Database& database,
                                                   v1::ImportTableRequest request) {
  if (request.mapping().empty()) return request;
  if (!request.links().empty() || !request.rules().empty())
    return InvalidArgument("a mapping has its own links and rules; give either it or them");
  ASSIGN_OR_RETURN(const v1::Mapping mapping, database.ReadValue([&](Transaction& transaction) {
    return Find(transaction, request.mapping());
  }));
  *request.mutable_links() = mapping.links();
  *request.mutable_rules() = mapping.rules();
  request.mutable_roles()->insert(mapping.roles().begin(), mapping.roles().end());
  request.set_append(request.append() || mapping.append());
  return request;
}

void MappingService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &MappingService::SaveMapping);
  handlers.Add(this, &MappingService::ListMappings);
  handlers.Add(this, &MappingService::DeleteMapping);
}

absl::Status MappingService::SaveMapping(const Call& call, const v1::SaveMappingRequest& request,
                                         v1::SaveMappingResponse& response) {
  v1::Mapping mapping = request.mapping();
  if (!request.json().empty()) {
    mapping.Clear();
    RETURN_IF_ERROR(ParseWrittenJson(request.json(), mapping));
    if (!request.mapping().name().empty()) mapping.set_name(request.mapping().name());
  }
  RETURN_IF_ERROR(CheckIdentifier("mapping", mapping.name()));
  RETURN_IF_ERROR(ValidateSheet(mapping.links(), mapping.rules()));
  for (const auto& [relation, role] : mapping.roles())
    RETURN_IF_ERROR(ParseEnumWord<v1::RelationRole>("role", EnumWord(role)).status());
  if (mapping.ByteSizeLong() > kMaxMappingBytes)
    return InvalidArgument("a mapping is past the limit of 60 kB");
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) {
    *response.mutable_mapping() = mapping;
    return transaction.Execute(
        "INSERT INTO graph_mappings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET body = $2",
        {mapping.name(), store::Bytes{mapping.SerializeAsString()}});
  });
}

absl::Status MappingService::ListMappings(const Call&, const v1::ListMappingsRequest& request,
                                          v1::ListMappingsResponse& response) {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  return database_.Read([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const auto names, Names(transaction));
    for (int64_t i = page.position; i < page.End(names.size()); ++i) {
      ASSIGN_OR_RETURN(*response.add_mappings(), Find(transaction, names[i]));
    }
    response.set_next_page_token(page.NextToken(names.size()));
    return absl::OkStatus();
  });
}

absl::Status MappingService::DeleteMapping(const Call& call, const v1::DeleteMappingRequest& request,
                                           v1::DeleteMappingResponse& response) {
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) {
    RETURN_IF_ERROR(Find(transaction, request.name()).status());
    return transaction.Execute("DELETE FROM graph_mappings WHERE name = $1", {request.name()});
  });
}

}  // namespace tundish::graph
