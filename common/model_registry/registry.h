// Immutable, checksummed model versions with their cards, and which version of each model is live.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "common/base/call.h"
#include "common/jobs/worker.h"
#include "common/store/database.h"
#include "tundish/common/v1/models.pb.h"

namespace tundish::model_registry {

// 0 where there is none.
struct LivePointer {
  int version = 0;
  // The version that was live before, to fall back on.
  int previous = 0;
};

// How a version from automatic retraining did against the live one, on rows that neither saw.
struct Contest {
  int against = 0;
  bool no_worse = false;
  std::string in_words;
  // Automatic versions to keep, besides the live one and the one before it.
  int keep = 5;
};

// Cheap to copy and safe to share between threads.
class Registry {
 public:
  static absl::StatusOr<Registry> Open(store::Database& database, std::string process);

  // Finishes a training job with a new version of `model`, which becomes the job's result. It goes live if
  // `promote`, unless its first score loses to the baseline and there is a live version. The job says which.
  absl::Status Publish(jobs::JobRun& run, std::string_view model, std::string_view bytes,
                       const common::v1::ModelCard& card, bool promote) const;

  // The same for automatic retraining: it goes live only if it is no worse, and its opponent is still the
  // live one.
  absl::Status PublishAutomatic(jobs::JobRun& run, std::string_view model, std::string_view bytes,
                                const common::v1::ModelCard& card, const Contest& contest) const;

  absl::StatusOr<std::vector<std::string>> LiveNames() const;
  absl::StatusOr<LivePointer> Live(std::string_view model) const;
  // Version 0 is the live one.
  absl::StatusOr<common::v1::ModelVersion> Get(std::string_view model, int version) const;
  // DATA_LOSS if the bytes do not match their checksum.
  absl::StatusOr<std::string> ReadBytes(const common::v1::ModelVersion& version) const;

  absl::Status List(const common::v1::ListModelVersionsRequest& request,
                    common::v1::ListModelVersionsResponse& response) const;
  absl::Status Promote(const Call& call, std::string_view model, int version,
                       common::v1::PromoteModelVersionResponse& response) const;

  absl::Status Delete(const Call& call, std::string_view model, int version,
                      common::v1::DeleteModelVersionResponse& response) const;

  // Version 0 is the live one.
  absl::StatusOr<common::v1::ModelVersion> Get(store::Transaction& transaction, std::string_view model,
                                               int version) const;

 private:
  Registry(store::Database& database, std::string process)
      : database_(&database), process_(std::move(process)) {}

  // Whether the new version goes live, and the end of the sentence that says so.
  using Decide =
      absl::FunctionRef<absl::StatusOr<std::pair<bool, std::string>>(store::Transaction&, LivePointer)>;
  absl::Status Store(jobs::JobRun& run, std::string_view model, std::string_view bytes,
                     const common::v1::ModelCard& card, Decide decide) const;
  absl::Status Select(store::Transaction& transaction, std::string_view condition, store::Values parameters,
                      absl::FunctionRef<void(int64_t batch, common::v1::ModelVersion)> take) const;

  store::Database* database_;
  std::string process_;
};

}  // namespace tundish::model_registry
