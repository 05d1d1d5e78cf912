#include "common/links/queries.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/name_search.h"

namespace tundish::links {

absl::StatusOr<std::vector<TripleRow>> QueryRows(
    const google::protobuf::RepeatedPtrField<graph::v1::Triple>& queries, const Table& table) {
  if (queries.empty() == (table.width() == 0)) return InvalidArgument("give either queries or a table");
  if (queries.empty()) return ReadTripleRows(table);
  if (queries.size() > kMaxTripleFileRows)
    return InvalidArgument("there are ", queries.size(), " queries, and the limit is ", kMaxTripleFileRows);
  std::vector<TripleRow> rows;
  for (const graph::v1::Triple& query : queries)
    rows.push_back({Trimmed(query.head()), Trimmed(query.relation()), Trimmed(query.tail())});
  return rows;
}

absl::StatusOr<Triple> ResolveQuery(const snapshot::Snapshot& graph, const TripleRow& row,
                                    graph::v1::Triple& named, const EntityFinder& otherwise) {
  named.set_head(row.head);
  named.set_relation(row.relation);
  named.set_tail(row.tail);
  const auto is_asked = [](std::string_view cell) { return cell.empty() || cell == "?"; };
  const int parts = is_asked(row.head) + is_asked(row.relation) + is_asked(row.tail);
  if (parts != 1) return InvalidArgument("leave exactly one of head, relation and tail empty, not ", parts);
  Triple ids = {kAsked, kAsked, kAsked};
  if (!is_asked(row.relation)) {
    ASSIGN_OR_RETURN(ids.relation, snapshot::ResolveRelation(graph, row.relation));
    named.set_relation(graph.relations()[ids.relation].name);
  }
  for (const auto& [id, name] :
       {std::pair(&ids.head, named.mutable_head()), std::pair(&ids.tail, named.mutable_tail())}) {
    if (is_asked(*name)) continue;
    const absl::StatusOr<snapshot::EntityId> found = snapshot::Resolve(graph, *name);
    if (const auto stranger =
            absl::IsNotFound(found.status()) && otherwise ? otherwise(*name) : std::nullopt) {
      *id = *stranger;
      continue;
    }
    ASSIGN_OR_RETURN(*id, found);
    *name = graph.Name(*id);
  }
  return ids;
}

absl::Status ResponseSize::Add(const google::protobuf::Message& prediction) {
  // The lengths in front of the predictions take the bytes that are left over.
  bytes_ += prediction.ByteSizeLong() + 8;
  if (bytes_ < kMaxMessageBytes) return absl::OkStatus();
  return InvalidArgument(
      "the answer would pass the limit of 64 MiB; send fewer rows or ask for fewer answers");
}

}  // namespace tundish::links
