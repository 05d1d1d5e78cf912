#include "services/graph/fusion/fusion_service.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/name_search.h"
#include "services/graph/fusion/duplicates.h"
#include "services/graph/review/queue.h"

namespace tundish::graph {
namespace {

using snapshot::Snapshot;

constexpr int kMaxQueued = 10'000;

v1::ReviewItem ItemOf(const Snapshot& graph, const Duplicate& duplicate) {
  v1::ReviewItem item;
  item.mutable_merge()->set_kept(graph.Name(duplicate.kept));
  item.mutable_merge()->set_merged(graph.Name(duplicate.merged));
  item.set_origin(v1::ORIGIN_FUSION);
  item.set_score(duplicate.score);
  v1::Basis& basis = *item.add_bases();
  basis.set_origin(v1::ORIGIN_FUSION);
  basis.set_text(duplicate.why);
  return item;
}

// Duplicates are near each other by nature, so nothing but the exact name will do.
absl::StatusOr<EntityId> Exactly(const Snapshot& graph, std::string_view name) {
  std::string buffer;
  if (const auto known = graph.FindEntity(CanonicalName(name, buffer));
      known && graph.Exists(graph.Survivor(*known)))
    return *known;
  ASSIGN_OR_RETURN(const EntityId near, snapshot::Resolve(graph, name));
  return absl::NotFoundError(absl::StrCat("no entity is called exactly ", Quoted(name), "; the nearest is ",
                                          Quoted(graph.Name(near))));
}

}  // namespace

void FusionService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &FusionService::FindDuplicates);
  handlers.Add(this, &FusionService::MergeEntities);
  handlers.Add(this, &FusionService::UnmergeEntity);
}

absl::Status FusionService::FindDuplicates(const Call& call, const v1::FindDuplicatesRequest& request,
                                           v1::FindDuplicatesResponse& response) {
  const double min_score = request.has_min_score() ? request.min_score() : 0.5;
  if (!(min_score >= 0 && min_score <= 1)) return InvalidArgument("min_score must be from 0 to 1");
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs_.Current(request.graph()));
  const std::vector<Duplicate> duplicates = graph::FindDuplicates(*graph, min_score);
  const auto finish = [&](store::Transaction& transaction) -> absl::Status {
    Queue queue(transaction, request.graph());
    v1::ProposalCounts& counts = *response.mutable_counts();
    for (const Duplicate& duplicate : duplicates) {
      if (counts.queued() == kMaxQueued) break;
      const v1::ReviewItem item = ItemOf(*graph, duplicate);
      ASSIGN_OR_RETURN(const v1::ReviewState state, queue.StateOf(item));
      if (request.validate_only() || state != v1::REVIEW_STATE_UNSPECIFIED) {
        Tally(state, counts);
      } else {
        RETURN_IF_ERROR(queue.Propose(call, item, counts));
      }
      if (state > v1::REVIEW_STATE_WAITING || response.duplicates_size() == kMaxAnswers) continue;
      v1::Duplicate& listed = *response.add_duplicates();
      *listed.mutable_merge() = item.merge();
      listed.set_score(duplicate.score);
      listed.set_why(duplicate.why);
    }
    response.set_total_size(duplicates.size());
    response.set_revision(graph->revision());
    return absl::OkStatus();
  };
  return request.validate_only() ? graphs_.store().database().Read(finish)
                                 : graphs_.WriteBeside(call, *graph, response, finish);
}

absl::Status FusionService::MergeEntities(const Call& call, const v1::MergeEntitiesRequest& request,
                                          v1::MergeEntitiesResponse& response) {
  const auto draft = [&](Draft& next) -> absl::Status {
    const Snapshot& graph = next.base();
    ASSIGN_OR_RETURN(const EntityId kept, Exactly(graph, request.merge().kept()));
    ASSIGN_OR_RETURN(const EntityId merged, Exactly(graph, request.merge().merged()));
    const std::string in_words =
        absl::StrCat(Quoted(graph.Name(merged)), " into ",
                     Quoted(graph.Name(graph.Survivor(merged) == merged ? kept : graph.Survivor(merged))));
    if (graph.Survivor(merged) != merged) return FailedPrecondition("an earlier merge has put ", in_words);
    if (graph.Survivor(kept) == merged) return FailedPrecondition("the two are one entity already");
    next.Merge(kept, merged);
    next.change().mutable_revision()->set_reversible(true);
    next.change().mutable_revision()->set_summary("merged " + in_words);
    return absl::OkStatus();
  };
  return graphs_.Apply(call, request.graph(), {draft, ReportRevision(response)}, response);
}

absl::Status FusionService::UnmergeEntity(const Call& call, const v1::UnmergeEntityRequest& request,
                                          v1::UnmergeEntityResponse& response) {
  const auto draft = [&](Draft& next) -> absl::Status {
    const Snapshot& graph = next.base();
    ASSIGN_OR_RETURN(const EntityId entity, Exactly(graph, request.entity()));
    if (graph.Survivor(entity) == entity) {
      std::vector<std::string> members;
      for (const EntityId member : graph.MergedInto(entity)) members.emplace_back(graph.Name(member));
      return FailedPrecondition(
          Quoted(request.entity()), " is not merged into another entity",
          members.empty() ? "" : absl::StrCat("; merged into it are ", ListChoices(members)));
    }
    next.change().add_unmerged(entity);
    next.change().mutable_revision()->set_summary(absl::StrCat(
        "parted ", Quoted(graph.Name(entity)), " from ", Quoted(graph.Name(graph.Survivor(entity)))));
    return absl::OkStatus();
  };
  return graphs_.Apply(call, request.graph(), {draft, ReportRevision(response)}, response);
}

}  // namespace tundish::graph
