#include "services/graph/earlier_imports.h"

#include "common/base/crypto.h"
#include "common/base/status.h"
#include "services/graph/edits.h"

namespace tundish::graph {
namespace {

std::string MappingSha256(const v1::ImportTableRequest& request) {
  v1::ImportTableRequest reading;
  *reading.mutable_links() = request.links();
  *reading.mutable_rules() = request.rules();
  return Sha256Hex(reading.SerializeAsString());
}

}  // namespace

absl::StatusOr<EarlierImports> SettleEarlierImports(const v1::ImportTableRequest& request,
                                                    const std::shared_future<std::string>& sha256,
                                                    Draft& draft, v1::ImportTableResponse& report) {
  const snapshot::Snapshot& graph = draft.base();
  v1::Revision& own = *draft.change().mutable_revision();
  if (const int replaced = request.replaces_revision()) {
    RETURN_IF_ERROR(DraftUndo(replaced, draft));
    if (graph.RevisionAt(replaced).file().empty())
      return FailedPrecondition("revision ", replaced, " is not an import, so a file cannot replace it");
  }
  own.set_mapping(request.mapping());
  if (!own.mapping().empty()) own.set_mapping_sha256(MappingSha256(request));
  EarlierImports found;
  int namesake = 0, by_mapping = 0, remapped = 0;
  for (int number = 1; number <= graph.revision(); ++number) {
    const v1::Revision& earlier = graph.RevisionAt(number);
    if (earlier.file() != own.file() || graph.UndoneBy(number) != 0 || number == own.undoes()) continue;
    const bool same_mapping = !own.mapping().empty() && earlier.mapping() == own.mapping();
    if (earlier.file_sha256() != sha256.get()) {
      namesake = number;
      if (same_mapping) by_mapping = number;
    } else if (same_mapping && earlier.mapping_sha256() != own.mapping_sha256() && own.undoes() == 0) {
      remapped = number;
    } else {
      found.same_file.insert(number);
    }
  }
  if (remapped != 0) {
    RETURN_IF_ERROR(DraftUndo(remapped, draft));
  } else if (!found.same_file.empty() || request.append()) {
    return found;
  } else if (by_mapping != 0 && own.undoes() == 0) {
    RETURN_IF_ERROR(DraftUndo(by_mapping, draft));
    found.presumes_new_version = true;
  } else if (namesake != 0) {
    report.add_notes(absl::StrCat(
        "Revision ", namesake, " imported another file called ", own.file(),
        ", and a fact in both has a source in each. If this is a new version of it, undo revision ", namesake,
        ", or import with --replace ", namesake, "."));
  }
  return found;
}

absl::Status CheckIsNewVersion(Draft& draft) {
  const snapshot::Snapshot& graph = draft.base();
  const v1::GraphChange& change = draft.change();
  const int replaced = change.revision().undoes();
  absl::flat_hash_set<const snapshot::Edge*> repeated;
  for (int i = 0; i < change.added().heads_size(); ++i) {
    const EntityId head = change.added().heads(i), tail = change.added().tails(i);
    if (std::max(head, tail) < graph.entity_ids())
      repeated.insert(
          graph.FindFact(graph.Survivor(head), change.added().relations(i), graph.Survivor(tail)));
  }
  int brought = 0, lost = 0;
  for (EntityId head = 0; head < graph.entity_ids(); ++head) {
    for (const snapshot::Edge& edge : graph.Outgoing(head)) {
      if (std::ranges::count(edge.sources(), replaced, &snapshot::Source::revision) == 0) continue;
      ++brought;
      lost += repeated.contains(&edge) ? 0 : 1;
    }
  }
  if (2 * lost <= brought) return absl::OkStatus();
  return FailedPrecondition(change.revision().file(), " lacks ", lost, " of the ", brought,
                            " facts that revision ", replaced,
                            " read from a file of that name. If it is a new version, import with --replace ",
                            replaced, "; if it continues that file, with --append");
}

}  // namespace tundish::graph
