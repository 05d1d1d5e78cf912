// Bytes of any size, such as a model, stored as one batch.
#pragma once

#include "common/store/batch.h"

namespace tundish::store {

// `bytes` must stay valid until the batch is published.
absl::Status AddBlob(Batch& batch, std::string_view bytes);

absl::StatusOr<std::string> ReadBlob(Transaction& transaction, int64_t batch);

absl::Status DeleteBlob(Transaction& transaction, int64_t batch);

}  // namespace tundish::store
