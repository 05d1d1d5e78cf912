// Triples with a part left open, as users ask them.
#pragma once

#include "common/links/scorer.h"
#include "common/links/triple_file.h"
#include "common/snapshot/snapshot.h"
#include "tundish/graph/v1/resources.pb.h"

namespace tundish::links {

// Of a call that gives either. They point into what it gave.
absl::StatusOr<std::vector<TripleRow>> QueryRows(
    const google::protobuf::RepeatedPtrField<graph::v1::Triple>& queries, const Table& table);

// The part that a row asks for, by being empty or "?".
inline constexpr int32_t kAsked = -1;

// Gives an id to a name that the graph lacks, or none.
using EntityFinder = std::function<std::optional<int32_t>(const std::string& name)>;

// In the graph's ids, with kAsked for one part. `named` gets the row, in the graph's own names as far as it
// has them.
absl::StatusOr<Triple> ResolveQuery(const snapshot::Snapshot& graph, const TripleRow& row,
                                    graph::v1::Triple& named, const EntityFinder& otherwise = {});

// Counts the bytes of a response's predictions, and fails once they are past the limit of a message.
class ResponseSize {
 public:
  absl::Status Add(const google::protobuf::Message& prediction);

 private:
  size_t bytes_ = 0;
};

}  // namespace tundish::links
