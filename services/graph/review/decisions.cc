#include "services/graph/review/decisions.h"

#include <cmath>

#include "common/base/status.h"
#include "services/graph/review/proposals.h"

namespace tundish::graph {
namespace {

absl::Status AcceptMerge(const v1::ProposedMerge& merge, bool swap, Draft& draft) {
  ASSIGN_OR_RETURN(const EntityId kept, draft.Entity(swap ? merge.merged() : merge.kept()));
  ASSIGN_OR_RETURN(const EntityId merged, draft.Entity(swap ? merge.kept() : merge.merged()));
  draft.Merge(kept, merged);
  return absl::OkStatus();
}

// A name that the reviewer changed does not get the type that was proposed for the old one.
void Amend(const v1::Decision& decision, v1::ReviewItem& item) {
  v1::Triple& fact = *item.mutable_triple();
  const v1::Triple& corrected = decision.corrected();
  if (!corrected.head().empty() && corrected.head() != fact.head()) item.clear_head_type();
  if (!corrected.tail().empty() && corrected.tail() != fact.tail()) item.clear_tail_type();
  fact.MergeFrom(corrected);
  if (!decision.swap()) return;
  fact.mutable_head()->swap(*fact.mutable_tail());
  item.mutable_head_type()->swap(*item.mutable_tail_type());
}

}  // namespace

absl::Status DraftDecision(v1::ReviewItem item, const v1::Decision& decision, Draft& draft) {
  const bool accepted = decision.state() == v1::REVIEW_STATE_ACCEPTED;
  if (item.has_merge())
    return accepted ? AcceptMerge(item.merge(), decision.swap(), draft) : absl::OkStatus();
  if (accepted) Amend(decision, item);
  const v1::Triple& fact = item.triple();
  RETURN_IF_ERROR(Respell(draft.base(), *item.mutable_triple()));
  ASSIGN_OR_RETURN(const EntityId head, draft.Entity(fact.head()));
  ASSIGN_OR_RETURN(const RelationId relation, draft.Relation(fact.relation()));
  ASSIGN_OR_RETURN(const EntityId tail, draft.Entity(fact.tail()));
  if (!accepted) {
    AddIds(head, relation, tail, *draft.change().mutable_rejected());
    return absl::OkStatus();
  }
  if (IsRuledOut(draft.base(), item)) {
    return FailedPrecondition(InWords(fact),
                              " joins an entity to itself or breaks the ontology; correct it or reject it");
  }
  for (v1::Basis& basis : *item.mutable_bases()) {
    *draft.change().add_bases() = std::move(basis);
    draft.AddSource(head, relation, tail, draft.change().bases_size(),
                    fact.has_weight() ? fact.weight() : NAN);
  }
  RETURN_IF_ERROR(draft.GiveDefaultType(head, item.head_type()));
  return draft.GiveDefaultType(tail, item.tail_type());
}

}  // namespace tundish::graph
