// The review queues in SQL. An item is never deleted while its graph exists: that is how a decision is
// remembered.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/base/call.h"
#include "common/store/database.h"
#include "tundish/graph/v1/review.pb.h"

namespace tundish::graph {

absl::Status MigrateQueues(store::Database& database);

absl::Status CountWaiting(store::Transaction& transaction, const std::string& graph,
                          v1::CountReviewItemsResponse& response);

// What two proposals of the same thing have in common.
std::string KeyOf(const v1::ReviewItem& item);

// Gives `item` the reasons of another proposal of the same thing, and the higher score.
void Reinforce(v1::ReviewItem& item, const v1::ReviewItem& again);

// Counts a proposal whose item is in this state, or has none.
void Tally(v1::ReviewState state, v1::ProposalCounts& counts);

// One graph's queue, for the length of a transaction.
class Queue {
 public:
  Queue(store::Transaction& transaction, std::string_view graph) : transaction_(transaction), graph_(graph) {}

  // Queues a new item, or reinforces the one that waits. Counts which it was.
  absl::Status Propose(const Call& call, const v1::ReviewItem& proposal, v1::ProposalCounts& counts);
  // Of the item that proposes the same; unspecified if there is none.
  absl::StatusOr<v1::ReviewState> StateOf(const v1::ReviewItem& proposal);

  absl::StatusOr<v1::ReviewItem> Get(int id);
  absl::Status List(const v1::ListReviewItemsRequest& request, v1::ListReviewItemsResponse& response);

  absl::Status Decide(int id, v1::ReviewState state, int revision);
  // The items that this revision decided wait again.
  absl::Status Reopen(int revision);
  absl::Status Clear();

 private:
  absl::StatusOr<std::vector<v1::ReviewItem>> Select(std::string_view condition, store::Values parameters);

  store::Transaction& transaction_;
  const std::string_view graph_;
};

}  // namespace tundish::graph
