#include "services/graph/review/review_service.h"

#include "common/base/enum_words.h"
#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/messages.h"
#include "services/graph/review/decisions.h"
#include "services/graph/review/proposals.h"

namespace tundish::graph {
namespace {

using snapshot::Snapshot;
using snapshot::SnapshotPtr;

constexpr int kMaxProposed = 10'000;
constexpr int kMaxWhyBytes = 1'000;
constexpr int kShownBases = 5;

absl::Status Add(const v1::ProposedFact& fact, Proposals& proposals) {
  RETURN_IF_ERROR(ParseEnumWord<v1::Origin>("origin", EnumWord(fact.origin())).status());
  if (!(fact.score() >= 0 && fact.score() <= 1))
    return InvalidArgument("the score ", fact.score(), " is not from 0 to 1");
  v1::ReviewItem item;
  *item.mutable_triple() = fact.triple();
  item.set_origin(fact.origin());
  item.set_score(fact.score());
  item.set_head_type(Trimmed(fact.head_type()));
  item.set_tail_type(Trimmed(fact.tail_type()));
  v1::Basis& basis = *item.add_bases();
  basis.set_origin(fact.origin());
  basis.set_text(Abbreviated(fact.why(), kMaxWhyBytes));
  return proposals.Add(std::move(item));
}

// Adds what the graph says of the item today.
void Complete(const Snapshot& graph, v1::ReviewItem& item) {
  item.mutable_bases()->DeleteSubrange(std::min(kShownBases, item.bases_size()),
                                       std::max(0, item.bases_size() - kShownBases));
  if (item.revision() > 0 && item.revision() <= graph.revision()) {
    item.set_reviewer(graph.RevisionAt(item.revision()).author());
    *item.mutable_decide_time() = graph.RevisionAt(item.revision()).time();
  }
  for (const std::string& name : {item.has_merge() ? item.merge().kept() : item.triple().head(),
                                  item.has_merge() ? item.merge().merged() : item.triple().tail()}) {
    v1::ReviewEnd& end = *item.add_ends();
    end.mutable_entity()->set_name(name);
    const auto known = graph.FindEntity(name);
    end.set_is_new(!known || !graph.Exists(graph.Survivor(*known)));
    if (end.is_new()) continue;
    const EntityId entity = graph.Survivor(*known);
    if (entity == *known) Fill(graph, entity, *end.mutable_entity());
    end.set_fact_count(graph.FactCount(entity));
    if (const v1::Entity* description = graph.Description(entity)) end.set_type(description->type());
  }
}

absl::Status DraftDecisions(Queue queue, const v1::DecideReviewItemsRequest& request, Draft& draft) {
  absl::flat_hash_set<int> seen;
  for (const v1::Decision& decision : request.decisions()) {
    const std::string where = absl::StrCat("item ", decision.id());
    if (decision.state() != v1::REVIEW_STATE_ACCEPTED && decision.state() != v1::REVIEW_STATE_REJECTED)
      return InvalidArgument(where, " must be accepted or rejected");
    if (!seen.insert(decision.id()).second) return InvalidArgument(where, " is decided twice");
    ASSIGN_OR_RETURN(v1::ReviewItem item, queue.Get(decision.id()));
    if (item.state() != v1::REVIEW_STATE_WAITING) {
      return FailedPrecondition(where, " was ", EnumWord(item.state()), " already, by revision ",
                                item.revision(), "; undo that revision to decide again");
    }
    const absl::Status drafted = DraftDecision(std::move(item), decision, draft);
    if (!drafted.ok()) return WithContext(drafted, where);
  }
  return absl::OkStatus();
}

}  // namespace

ReviewService::ReviewService(Graphs& graphs) : graphs_(graphs) {
  graphs.OnUndo([](store::Transaction& transaction, const std::string& graph, int revision) {
    return Queue(transaction, graph).Reopen(revision);
  });
  graphs.OnDelete([](store::Transaction& transaction, const std::string& graph) {
    return Queue(transaction, graph).Clear();
  });
}

void ReviewService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &ReviewService::ProposeFacts);
  handlers.Add(this, &ReviewService::CountReviewItems);
  handlers.Add(this, &ReviewService::ListReviewItems);
  handlers.Add(this, &ReviewService::DecideReviewItems);
}

absl::Status ReviewService::ProposeFacts(const Call& call, const v1::ProposeFactsRequest& request,
                                         v1::ProposeFactsResponse& response) {
  if (request.facts_size() > kMaxProposed) return InvalidArgument("a call can propose at most 10,000 facts");
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  Proposals proposals(*graph);
  for (int i = 0; i < request.facts_size(); ++i) {
    const absl::Status added = Add(request.facts(i), proposals);
    if (!added.ok()) return WithContext(added, absl::StrCat("fact ", i + 1));
  }
  return graphs_.WriteBeside(call, *graph, response, [&](store::Transaction& transaction) {
    return proposals.Enqueue(Queue(transaction, request.graph()), call, *response.mutable_counts());
  });
}

absl::Status ReviewService::CountReviewItems(const Call&, const v1::CountReviewItemsRequest& request,
                                             v1::CountReviewItemsResponse& response) {
  if (!request.graph().empty()) RETURN_IF_ERROR(graphs_.Current(request.graph()).status());
  return graphs_.store().database().Read(
      [&](store::Transaction& transaction) { return CountWaiting(transaction, request.graph(), response); });
}

absl::Status ReviewService::ListReviewItems(const Call&, const v1::ListReviewItemsRequest& request,
                                            v1::ListReviewItemsResponse& response) {
  if (!(request.min_score() >= 0 && request.min_score() <= 1))
    return InvalidArgument("min_score must be from 0 to 1");
  ASSIGN_OR_RETURN(const SnapshotPtr graph, graphs_.Current(request.graph()));
  RETURN_IF_ERROR(graphs_.store().database().Read([&](store::Transaction& transaction) {
    return Queue(transaction, request.graph()).List(request, response);
  }));
  for (v1::ReviewItem& item : *response.mutable_items()) Complete(*graph, item);
  return absl::OkStatus();
}

absl::Status ReviewService::DecideReviewItems(const Call& call, const v1::DecideReviewItemsRequest& request,
                                              v1::DecideReviewItemsResponse& response) {
  if (request.decisions().empty() || request.decisions_size() > kMaxAnswers)
    return InvalidArgument("give from 1 to 1,000 decisions");
  const int accepted =
      std::ranges::count(request.decisions(), v1::REVIEW_STATE_ACCEPTED, &v1::Decision::state);
  const int rejected = request.decisions_size() - accepted;
  // Every decision makes a revision, so the check on the revision's number also keeps two from crossing.
  const auto draft = [&](Draft& next) {
    next.change().mutable_revision()->set_reversible(true);
    next.change().mutable_revision()->set_summary(
        absl::StrCat("reviewed ", Counted(request.decisions_size(), "item"), ": ", accepted, " accepted, ",
                     rejected, " rejected"));
    next.Insist();
    return graphs_.store().database().Read([&](store::Transaction& transaction) {
      return DraftDecisions(Queue(transaction, request.graph()), request, next);
    });
  };
  const auto report = [&](const Snapshot&, const Snapshot& after) {
    response.set_revision(after.revision());
    response.set_accepted(accepted);
    response.set_rejected(rejected);
  };
  const auto commit = [&](store::Transaction& transaction) {
    for (const v1::Decision& decision : request.decisions())
      RETURN_IF_ERROR(
          Queue(transaction, request.graph()).Decide(decision.id(), decision.state(), response.revision()));
    return absl::OkStatus();
  };
  return graphs_.Apply(call, request.graph(), {.draft = draft, .report = report, .commit = commit}, response);
}

}  // namespace tundish::graph
