#include "services/graph/review/proposals.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/schema.h"
#include "services/graph/draft.h"

namespace tundish::graph {
namespace {

using snapshot::Snapshot;

std::optional<std::tuple<EntityId, RelationId, EntityId>> IdsOf(const Snapshot& graph,
                                                                const v1::Triple& fact) {
  const auto head = graph.FindEntity(fact.head());
  const auto relation = graph.FindRelation(fact.relation());
  const auto tail = graph.FindEntity(fact.tail());
  return head && relation && tail ? std::optional(std::tuple(*head, *relation, *tail)) : std::nullopt;
}

bool IsRejected(const Snapshot& graph, const v1::Triple& fact) {
  const auto ids = IdsOf(graph, fact);
  return ids && std::apply(std::bind_front(&Snapshot::Rejected, &graph), *ids);
}

}  // namespace

absl::Status Respell(const Snapshot& graph, v1::Triple& fact) {
  for (std::string* name : {fact.mutable_head(), fact.mutable_relation(), fact.mutable_tail()}) {
    std::string buffer;
    *name = std::string(CanonicalName(*name, buffer));
    RETURN_IF_ERROR(CheckName(*name));
  }
  for (std::string* name : {fact.mutable_head(), fact.mutable_tail()}) {
    if (const auto known = graph.FindEntity(*name)) *name = graph.Name(graph.Survivor(*known));
  }
  return fact.has_weight() ? CheckWeight(fact.weight()) : absl::OkStatus();
}

bool IsRecorded(const Snapshot& graph, const v1::Triple& fact) {
  const auto ids = IdsOf(graph, fact);
  return ids && std::apply(std::bind_front(&Snapshot::FindFact, &graph), *ids) != nullptr;
}

bool IsRuledOut(const Snapshot& graph, const v1::ReviewItem& item) {
  const v1::Triple& fact = item.triple();
  if (fact.head() == fact.tail()) return true;
  const auto defined = graph.schema().FindRelation(Squeezed(fact.relation()));
  const auto type_of = [&](const std::string& name, const std::string& proposed) {
    const auto known = graph.FindEntity(name);
    return known && !graph.TypeKey(*known).empty() ? std::string(graph.TypeKey(*known)) : Squeezed(proposed);
  };
  return defined && !(graph.schema().FitsHead(*defined, type_of(fact.head(), item.head_type())) &&
                      graph.schema().FitsTail(*defined, type_of(fact.tail(), item.tail_type())));
}

absl::Status Proposals::Add(v1::ReviewItem item) {
  RETURN_IF_ERROR(Respell(graph_, *item.mutable_triple()));
  for (const std::string& type : {item.head_type(), item.tail_type()}) {
    if (!type.empty()) RETURN_IF_ERROR(CheckName(type));
  }
  const auto [seen, is_new] = seen_.try_emplace(KeyOf(item), -1);
  if (!is_new) {
    if (seen->second >= 0) Reinforce(items_[seen->second], item);
  } else if (IsRecorded(graph_, item.triple())) {
    left_out_.set_recorded(left_out_.recorded() + 1);
  } else if (IsRejected(graph_, item.triple())) {
    left_out_.set_decided(left_out_.decided() + 1);
  } else if (IsRuledOut(graph_, item)) {
    left_out_.set_ruled_out(left_out_.ruled_out() + 1);
  } else {
    seen->second = items_.size();
    items_.push_back(std::move(item));
  }
  return absl::OkStatus();
}

absl::Status Proposals::Count(Queue queue, v1::ProposalCounts& counts) const {
  counts = left_out_;
  for (const v1::ReviewItem& item : items_) {
    ASSIGN_OR_RETURN(const v1::ReviewState state, queue.StateOf(item));
    Tally(state, counts);
  }
  return absl::OkStatus();
}

absl::Status Proposals::Enqueue(Queue queue, const Call& call, v1::ProposalCounts& counts) const {
  counts = left_out_;
  for (const v1::ReviewItem& item : items_) RETURN_IF_ERROR(queue.Propose(call, item, counts));
  return absl::OkStatus();
}

void Proposals::SetDocument(int id) {
  for (v1::ReviewItem& item : items_) {
    for (v1::Basis& basis : *item.mutable_bases()) basis.set_document(id);
  }
}

}  // namespace tundish::graph
