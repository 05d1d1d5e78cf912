#pragma once

#include <string>

#include "common/base/call.h"
#include "common/datasets/frame.h"
#include "common/store/database.h"
#include "tundish/common/v1/datasets.pb.h"

namespace tundish::datasets {

// Rows that are only ever added to. Cheap to copy and safe to share between threads.
class DatasetStore {
 public:
  static absl::StatusOr<DatasetStore> Open(store::Database& database, std::string process);

  // Prepares a dataset for `model`. It comes to exist when `commit` runs `publish` in a transaction of its
  // own.
  using Commit = absl::FunctionRef<absl::Status(const std::string& name, store::Database::Work publish)>;
  absl::Status Create(const Call& call, std::string_view model, const Frame& frame, std::string_view sha256,
                      Commit commit) const;

  // `sha256` tells the rows from others, so that appending a file twice adds it once.
  absl::Status Append(const Call& call, std::string_view name, const Frame& frame, std::string_view sha256,
                      common::v1::AppendRowsResponse& response) const;

  // `check` may refuse, within the same transaction.
  absl::Status Delete(const Call& call, std::string_view name,
                      absl::FunctionRef<absl::Status(store::Transaction&, const common::v1::Dataset&)> check,
                      common::v1::DeleteDatasetResponse& response) const;

  bool IsName(std::string_view text) const { return text.starts_with(prefix_); }
  absl::StatusOr<common::v1::Dataset> Get(std::string_view name) const;
  absl::StatusOr<Frame> Load(std::string_view name) const;
  absl::Status List(const common::v1::ListDatasetsRequest& request,
                    common::v1::ListDatasetsResponse& response) const;

 private:
  DatasetStore(store::Database& database, std::string prefix)
      : database_(&database), prefix_(std::move(prefix)) {}

  int64_t IdOf(std::string_view name) const;
  absl::StatusOr<common::v1::Dataset> Get(store::Transaction& transaction, std::string_view name) const;

  store::Database* database_;
  std::string prefix_;
};

}  // namespace tundish::datasets
