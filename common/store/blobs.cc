#include "common/store/blobs.h"

#include "common/base/status.h"

namespace tundish::store {
namespace {

constexpr TableColumns kChunks = {"blob_chunks", "batch, position, data"};
constexpr int64_t kRowBytes = 1 << 20;

}  // namespace

absl::Status AddBlob(Batch& batch, std::string_view bytes) {
  for (int64_t position = 0; position < bytes.size(); position += kRowBytes) {
    RETURN_IF_ERROR(batch.Add(kChunks, {position, Bytes{bytes.substr(position, kRowBytes)}}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadBlob(Transaction& transaction, int64_t batch) {
  std::string bytes;
  RETURN_IF_ERROR(transaction.Query("SELECT data FROM blob_chunks WHERE batch = $1 ORDER BY position",
                                    {batch}, [&](const Row& row) {
                                      bytes += row.Blob(0);
                                      return absl::OkStatus();
                                    }));
  return bytes;
}

absl::Status DeleteBlob(Transaction& transaction, int64_t batch) {
  return transaction.Execute("DELETE FROM blob_chunks WHERE batch = $1", {batch});
}

}  // namespace tundish::store
