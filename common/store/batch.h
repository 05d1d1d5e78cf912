#pragma once

#include <absl/container/btree_set.h>
#include <absl/time/time.h>

#include <string>
#include <vector>

#include "common/store/database.h"

namespace tundish::store {

// A write too large for one short transaction. Its rows go in as chunks, under a batch number that nothing
// refers to until one last transaction publishes it. A batch that is small enough is written wholly in that
// transaction. The tables' first column is `batch`, which Batch fills in.
class Batch {
 public:
  explicit Batch(Database& database) : database_(database) {}
  Batch(const Batch&) = delete;
  // Removes the chunks of a batch that was not published.
  ~Batch();

  // Adds a row, without its batch number. Text and bytes, and `into`, must stay valid until Publish has
  // returned.
  absl::Status Add(const TableColumns& into, Values row);

  // Writes the remaining rows and returns the batch number, for the caller to store in the same transaction.
  absl::StatusOr<int64_t> Publish(Transaction& transaction);

 private:
  struct Run {
    const TableColumns* into;
    std::vector<Value> values;
  };

  absl::Status WritePending(Transaction& transaction);

  Database& database_;
  int64_t id_ = 0;
  bool has_chunks_ = false;
  absl::btree_set<std::string> tables_;
  std::vector<Run> pending_;
  int64_t pending_bytes_ = 0;
};

// Removes unpublished batches that no one has added to for `idle`: what a crash left behind.
absl::Status SweepBatches(Database& database, absl::Duration idle);

}  // namespace tundish::store
