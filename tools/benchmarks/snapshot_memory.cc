// What the allocator holds for a follower's snapshot.
#include <malloc.h>

#include "common/base/status.h"
#include "common/snapshot/builder.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/benchmarks/graph_files.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::bench {
namespace {

double AllocatedBytes() {
  const struct mallinfo info = mallinfo();
  return static_cast<double>(info.uordblks) + info.hblkhd;
}

absl::StatusOr<double> BytesOfSnapshot(const std::vector<graph::v1::GraphChange>& changes) {
  const double before = AllocatedBytes();
  snapshot::SnapshotPtr built;
  {
    snapshot::Builder builder(std::make_shared<snapshot::Snapshot>("g"));
    for (const graph::v1::GraphChange& change : changes) RETURN_IF_ERROR(builder.Apply(change));
    built = std::move(builder).Finish();
  }
  return AllocatedBytes() - before;
}

absl::Status SnapshotMemory() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph"}));
  ASSIGN_OR_RETURN(const GraphFile file, SimulatedGraph(stack->folder()));
  RETURN_IF_ERROR(stack->Run({"graph", "import", "g", file.path}).status());
  ASSIGN_OR_RETURN(const client::Client graph, stack->Connect("graph"));
  graph::v1::DownloadChangesRequest request;
  request.set_graph("g");
  graph::v1::DownloadChangesResponse part;
  std::vector<graph::v1::GraphChange> changes;
  RETURN_IF_ERROR(graph.Download(request, part, [&] {
    changes.push_back(part.change());
    return absl::OkStatus();
  }));

  ASSIGN_OR_RETURN(const double whole, BytesOfSnapshot(changes));
  for (graph::v1::GraphChange& change : changes) change.clear_added();
  ASSIGN_OR_RETURN(const double names, BytesOfSnapshot(changes));
  Report({.what = "snapshot of " + file.title + ", a triple",
          .unit = "B",
          .tundish = (whole - names) / file.triples.size(),
          .bound = 100});
  Report({.what = "the same with names and their lookup table",
          .unit = "B",
          .tundish = whole / file.triples.size()});
  return absl::OkStatus();
}

const bool registered = Register("snapshot", SnapshotMemory);

}  // namespace
}  // namespace tundish::bench
