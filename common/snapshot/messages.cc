#include "common/snapshot/messages.h"

namespace tundish::snapshot {

namespace v1 = graph::v1;

void Fill(const Snapshot& snapshot, EntityId entity, v1::EntityRef& out) {
  out.set_name(snapshot.Name(entity));
  if (const v1::Entity* description = snapshot.Description(entity)) out.set_label(description->label());
}

void Fill(const Snapshot& snapshot, EntityId entity, v1::Entity& out) {
  if (const v1::Entity* description = snapshot.Description(entity)) out = *description;
  out.set_name(snapshot.Name(entity));
  out.set_id(entity);
}

void Fill(const Snapshot& snapshot, EntityId entity, const Edge& edge, bool outgoing, v1::Fact& out) {
  Fill(snapshot, outgoing ? entity : edge.other, *out.mutable_head());
  out.set_relation(snapshot.relations()[edge.relation].name);
  Fill(snapshot, outgoing ? edge.other : entity, *out.mutable_tail());
  if (const auto weight = edge.weight()) out.set_weight(*weight);
  out.set_source_count(edge.sources().size());
  AddSources(snapshot, edge, *out.mutable_sources());
}

void AddSources(const Snapshot& snapshot, const Edge& edge,
                google::protobuf::RepeatedPtrField<v1::Source>& out) {
  constexpr int kShownSources = 20;
  for (const Source& source : edge.sources()) {
    if (out.size() >= kShownSources) return;
    const v1::Revision& revision = snapshot.RevisionAt(source.revision);
    v1::Source& shown = *out.Add();
    shown.set_revision(source.revision);
    if (revision.file().empty()) {
      shown.set_author(revision.author());
      *shown.mutable_time() = revision.time();
      if (const v1::Basis* basis = snapshot.BasisOf(source)) *shown.mutable_basis() = *basis;
    } else {
      shown.set_file(revision.file());
      shown.set_row(source.row);
    }
  }
}

}  // namespace tundish::snapshot
