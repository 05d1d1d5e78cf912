#include "common/store/batch.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "common/base/status.h"
#include "common/base/time.h"

namespace tundish::store {
namespace {

constexpr int64_t kChunkBytes = 4 << 20;

int64_t SizeOf(const Value& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) return text->size();
  if (const auto* bytes = std::get_if<Bytes>(&value)) return bytes->data.size();
  return sizeof(int64_t);
}

// Does nothing if the batch was published, or added to after `touched_by_ms`.
absl::Status RemoveDraft(Database& database, int64_t batch, int64_t touched_by_ms) {
  return database.Write([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const auto drafts,
                     transaction.QueryTexts(
                         "DELETE FROM drafts WHERE batch = $1 AND touched_ms <= $2 RETURNING table_names",
                         {batch, touched_by_ms}));
    for (const std::string& tables : drafts) {
      for (const std::string_view table : absl::StrSplit(tables, ',', absl::SkipEmpty())) {
        RETURN_IF_ERROR(
            transaction.Execute(absl::StrCat("DELETE FROM ", table, " WHERE batch = $1"), {batch}));
      }
    }
    return absl::OkStatus();
  });
}

}  // namespace

Batch::~Batch() {
  // If this fails, the sweep removes it later.
  if (has_chunks_) RemoveDraft(database_, id_, INT64_MAX).IgnoreError();
}

absl::Status Batch::Add(const TableColumns& into, Values row) {
  if (pending_.empty() || pending_.back().into != &into) {
    pending_.push_back({&into, {}});
    tables_.emplace(into.table);
  }
  std::vector<Value>& values = pending_.back().values;
  values.emplace_back();
  for (const Value& value : row) {
    values.push_back(value);
    pending_bytes_ += SizeOf(value);
  }
  if (pending_bytes_ < kChunkBytes) return absl::OkStatus();

  RETURN_IF_ERROR(database_.Write([&](Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(WritePending(transaction));
    return transaction.Execute("INSERT INTO drafts VALUES ($1, $2, $3)",
                               {id_, absl::StrJoin(tables_, ","), NowMs()});
  }));
  has_chunks_ = true;
  // The last run keeps its memory for the next chunk.
  pending_.erase(pending_.begin(), pending_.end() - 1);
  pending_.back().values.clear();
  pending_bytes_ = 0;
  return absl::OkStatus();
}

absl::StatusOr<int64_t> Batch::Publish(Transaction& transaction) {
  RETURN_IF_ERROR(WritePending(transaction));
  return id_;
}

// Leaves the batch out of `drafts`, which is what being published means.
absl::Status Batch::WritePending(Transaction& transaction) {
  if (has_chunks_) {
    ASSIGN_OR_RETURN(const auto draft,
                     transaction.QueryInt("DELETE FROM drafts WHERE batch = $1 RETURNING batch", {id_}));
    if (!draft)
      return absl::AbortedError("the write paused for so long that its first part was swept; try again");
  } else {
    ASSIGN_OR_RETURN(id_, transaction.NextId("batches"));
  }
  for (Run& run : pending_) {
    const int width = run.into->width();
    for (size_t i = 0; i < run.values.size(); i += width) run.values[i] = id_;
    RETURN_IF_ERROR(transaction.InsertRows(*run.into, run.values));
  }
  return absl::OkStatus();
}

absl::Status SweepBatches(Database& database, absl::Duration idle) {
  const int64_t touched_by_ms = NowMs() - absl::ToInt64Milliseconds(idle);
  std::vector<int64_t> batches;
  RETURN_IF_ERROR(database.Read([&](Transaction& transaction) {
    return transaction.Query("SELECT batch FROM drafts WHERE touched_ms <= $1", {touched_by_ms},
                             [&](const Row& row) {
                               batches.push_back(row.Int(0));
                               return absl::OkStatus();
                             });
  }));
  for (const int64_t batch : batches) RETURN_IF_ERROR(RemoveDraft(database, batch, touched_by_ms));
  return absl::OkStatus();
}

}  // namespace tundish::store
