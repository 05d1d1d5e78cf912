#include "services/graph/edits.h"

#include <cmath>

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/name_search.h"

namespace tundish::graph {
namespace {

std::string Summary(std::string_view verb, const google::protobuf::RepeatedPtrField<v1::Triple>& triples) {
  if (triples.empty()) return "";
  return absl::StrCat(verb, " ", triples.size() == 1 ? InWords(triples[0]) : Counted(triples.size(), "fact"));
}

absl::Status Remove(const v1::Triple& triple, Draft& draft) {
  const snapshot::Snapshot& graph = draft.base();
  std::string buffer;
  const auto head = graph.FindEntity(CanonicalName(triple.head(), buffer));
  const auto relation = graph.FindRelation(CanonicalName(triple.relation(), buffer));
  const auto tail = graph.FindEntity(CanonicalName(triple.tail(), buffer));
  if (!head || !relation || !tail ||
      graph.FindFact(graph.Survivor(*head), *relation, graph.Survivor(*tail)) == nullptr) {
    return absl::NotFoundError(absl::StrCat("graph ", Quoted(graph.graph()), " has no fact ", InWords(triple),
                                            "; removing needs the exact names"));
  }
  AddIds(*head, *relation, *tail, *draft.change().mutable_removed());
  return absl::OkStatus();
}

absl::Status Add(const v1::Triple& triple, Draft& draft) {
  if (triple.has_weight()) RETURN_IF_ERROR(CheckWeight(triple.weight()));
  ASSIGN_OR_RETURN(const EntityId head, draft.Entity(triple.head()));
  ASSIGN_OR_RETURN(const RelationId relation, draft.Relation(triple.relation()));
  ASSIGN_OR_RETURN(const EntityId tail, draft.Entity(triple.tail()));
  draft.AddSource(head, relation, tail, 0, triple.has_weight() ? triple.weight() : NAN);
  return absl::OkStatus();
}

}  // namespace

absl::Status DraftUndo(int revision, Draft& draft) {
  const snapshot::Snapshot& graph = draft.base();
  if (revision < 1 || revision > graph.revision()) {
    return absl::NotFoundError(absl::StrCat("graph ", Quoted(graph.graph()), " has no revision ", revision,
                                            "; its latest is ", graph.revision()));
  }
  const v1::Revision& undone = graph.RevisionAt(revision);
  if (!undone.reversible())
    return FailedPrecondition("revision ", revision,
                              " is not an import, a merge or a review, so it cannot be undone");
  if (const int later = graph.UndoneBy(revision))
    return FailedPrecondition("revision ", revision, " was undone already, by revision ", later);
  draft.change().mutable_revision()->set_undoes(revision);
  draft.change().mutable_revision()->set_summary(
      absl::StrCat("undid revision ", revision, ", which ", undone.summary()));
  return absl::OkStatus();
}

absl::Status DraftFactEdits(const v1::EditFactsRequest& request, Draft& draft) {
  if (request.add().empty() && request.remove().empty())
    return InvalidArgument("give a fact to add or to remove");
  for (const v1::Triple& triple : request.remove()) RETURN_IF_ERROR(Remove(triple, draft));
  for (const v1::Triple& triple : request.add()) {
    if (const absl::Status added = Add(triple, draft); !added.ok())
      return WithContext(added, InWords(triple));
  }
  draft.change().mutable_revision()->set_summary(absl::StrCat(
      Summary("removed", request.remove()), request.add().empty() || request.remove().empty() ? "" : ", ",
      Summary("added", request.add())));
  return absl::OkStatus();
}

absl::Status DraftEntityUpdate(const v1::Entity& entity, Draft& draft) {
  for (const auto& [key, value] : entity.attributes()) {
    if (IsReservedAttribute(key)) return InvalidArgument(Quoted(key), " cannot name an attribute");
  }
  ASSIGN_OR_RETURN(const EntityId id, draft.Entity(entity.name()));
  v1::EntityDescription said;
  *said.mutable_entity() = entity;
  said.set_replaces(true);
  draft.change().mutable_revision()->set_summary(absl::StrCat("described ", Quoted(entity.name())));
  return draft.Describe(id < draft.base().entity_ids() ? draft.base().Survivor(id) : id, std::move(said));
}

absl::Status DraftRoleChange(std::string_view relation, v1::RelationRole role, Draft& draft) {
  ASSIGN_OR_RETURN(const RelationId id, snapshot::ResolveRelation(draft.base(), relation));
  draft.change().mutable_revision()->set_summary(
      absl::StrCat("gave ", Quoted(draft.RelationName(id)), " the role ", EnumWord(role)));
  return draft.SetRole(id, role);
}

}  // namespace tundish::graph
