#include "tests/fuzz/graphs.h"

#include "common/base/files.h"
#include "common/base/status.h"
#include "common/snapshot/builder.h"
#include "common/table_readers/read_table.h"
#include "services/graph/importer.h"
#include "services/graph/json.h"
#include "tests/support/paths.h"

namespace tundish::fuzz {

absl::StatusOr<snapshot::SnapshotPtr> Imported(const snapshot::SnapshotPtr& before, const Table& table,
                                               const graph::v1::ImportTableRequest& request) {
  graph::Draft draft(*before);
  graph::v1::ImportTableResponse report;
  RETURN_IF_ERROR(graph::DraftImport(table, request, draft, report));
  draft.change().mutable_revision()->set_number(before->revision() + 1);
  snapshot::Builder builder(before);
  RETURN_IF_ERROR(builder.Apply(draft.change()));
  return std::move(builder).Finish();
}

const snapshot::SnapshotPtr& Plant() {
  static const snapshot::SnapshotPtr plant = [] {
    snapshot::SnapshotPtr graph = std::make_shared<snapshot::Snapshot>("plant");
    for (const auto& [sheet, mapping] :
         {std::pair("assets", "asset-register"), {"fmea", "fmea"}, {"orders", "work-orders"}}) {
      graph::v1::ImportTableRequest request;
      const std::string json =
          ReadFile(test::SourcePath(absl::StrCat("deploy/mappings/", mapping, ".json"))).value();
      if (!graph::ParseWrittenJson(json, request).ok()) std::abort();
      const std::filesystem::path file =
          test::SourcePath(absl::StrCat("deploy/demo/maintenance-", sheet, ".csv"));
      graph = Imported(graph, table_readers::ReadTableFile(file).value(), request).value();
    }
    return graph;
  }();
  return plant;
}

}  // namespace tundish::fuzz
