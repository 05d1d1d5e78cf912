#include "common/snapshot/follower.h"

#include "common/base/log.h"
#include "common/base/status.h"
#include "common/snapshot/builder.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::snapshot {

namespace v1 = graph::v1;

absl::StatusOr<SnapshotPtr> Follower::Download(const SnapshotPtr& base, int until_revision) const {
  v1::DownloadChangesRequest request;
  request.set_graph(base->graph());
  request.set_since_revision(base->revision());
  request.set_since_uid(base->revision_uid());
  request.set_until_revision(until_revision);
  v1::DownloadChangesResponse part;
  std::optional<Builder> builder;
  RETURN_IF_ERROR(graph_.Download(request, part,
                                  [&] {
                                    if (!builder) builder.emplace(base);
                                    return builder->Apply(part.change());
                                  },
                                  {.timeout = absl::Minutes(5), .retry_for = absl::Seconds(1)}));
  return builder ? std::move(*builder).Finish() : base;
}

absl::StatusOr<SnapshotPtr> Follower::Pinned(const std::string& graph, int revision) const {
  return Download(std::make_shared<Snapshot>(graph), revision);
}

absl::StatusOr<SnapshotPtr> Follower::Latest(const std::string& graph) {
  return cache_.Update(graph, [&](const SnapshotPtr& current) {
    absl::StatusOr<SnapshotPtr> next = Download(current, 0);
    // The graph was deleted and made again, or the store behind `graph` was restored or replaced.
    return absl::IsFailedPrecondition(next.status()) ? Pinned(graph, 0) : next;
  });
}

absl::StatusOr<SnapshotPtr> Follower::Get(const std::string& graph, int min_revision) {
  if (min_revision < 0) return InvalidArgument("min_revision cannot be negative");
  SnapshotPtr snapshot = cache_.Get(graph);
  if (snapshot->revision() >= std::max(min_revision, 1)) return snapshot;
  ASSIGN_OR_RETURN(snapshot, Latest(graph));
  if (snapshot->revision() >= min_revision) return snapshot;
  return FailedPrecondition("min_revision is ", min_revision, ", but graph ", Quoted(graph),
                            " is at revision ", snapshot->revision());
}

absl::Status Follower::CatchUp() {
  v1::ListGraphsRequest request;
  absl::Status status;
  const std::vector<std::string> copies = cache_.Names();
  absl::flat_hash_set<std::string> unlisted(copies.begin(), copies.end());
  do {
    v1::ListGraphsResponse page;
    RETURN_IF_ERROR(graph_.Call(request, page, {.timeout = absl::Seconds(5), .retry_for = {}}));
    for (const v1::Graph& graph : page.graphs()) {
      unlisted.erase(graph.name());
      if (cache_.Get(graph.name())->revision_uid() != graph.revision_uid())
        status.Update(Latest(graph.name()).status());
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  for (const std::string& graph : unlisted) cache_.Forget(graph);
  return status;
}

absl::Duration Follower::Poll() {
  const absl::Time start = absl::Now();
  const absl::Status status = CatchUp();
  if (status.ok()) caught_up_ = start;
  const bool was_following = std::exchange(following_, status.ok());
  if (status.ok() && !was_following) Log(LogLevel::kInfo, "following the graphs again");
  if (!status.ok() && was_following)
    Log(LogLevel::kWarning, "answering from the last copies of the graphs: ", status.message());
  return absl::Now() - caught_up_;
}

}  // namespace tundish::snapshot
