#pragma once

#include <functional>

#include "common/datasets/stores.h"
#include "common/jobs/job_service.h"
#include "common/model_registry/model_service.h"
#include "common/server/server.h"

namespace tundish::datasets {

// A column of a unit's outcome.
struct Outcome {
  std::string name;
  // Set if it holds words, not numbers. It gives the word to store for a cell, or says what is wrong with it.
  std::function<absl::StatusOr<std::string>(std::string_view cell)> read_word;
  // May be set for numbers, to refuse some.
  std::function<absl::Status(double number)> check_number;
};

// What the service that mounts DatasetService knows about its columns.
struct Learner {
  std::function<bool(std::string_view column)> in_percent;
  std::function<absl::StatusOr<std::vector<Outcome>>(const std::string& model)> outcomes_of;
  // Fails if the rows lack a column that training on the dataset needs. `details` are those on the card of
  // the live version, and empty unless that was trained on this dataset.
  std::function<absl::Status(const common::v1::Dataset& dataset, const google::protobuf::Any& details,
                             const Frame& rows)>
      check_rows;
};

// tundish.common.v1.DatasetService, with the job and model services beside it.
class DatasetService {
 public:
  DatasetService(Stores& stores, Learner learner)
      : jobs_(stores.jobs),
        models_(stores.models),
        datasets_(stores.datasets),
        answers_(*stores.answers),
        registry_(stores.models.registry()),
        learner_(std::move(learner)) {}

  void Mount(server::Handlers& handlers);

 private:
  absl::StatusOr<std::string> DatasetOf(const std::string& dataset_or_model) const;

  absl::Status ListDatasets(const Call&, const common::v1::ListDatasetsRequest& request,
                            common::v1::ListDatasetsResponse& response);
  absl::Status AppendRows(const Call& call, const common::v1::AppendRowsRequest& request, const Table& table,
                          common::v1::AppendRowsResponse& response);
  absl::Status DownloadDataset(const Call&, const common::v1::DownloadDatasetRequest& request,
                               server::Send send);
  absl::Status DeleteDataset(const Call& call, const common::v1::DeleteDatasetRequest& request,
                             common::v1::DeleteDatasetResponse& response);
  absl::Status RecordOutcomes(const Call& call, const common::v1::RecordOutcomesRequest& request,
                              const Table& table, common::v1::RecordOutcomesResponse& response);
  absl::Status WithdrawOutcomes(const Call& call, const common::v1::WithdrawOutcomesRequest& request,
                                common::v1::WithdrawOutcomesResponse& response);
  absl::Status ListAnswers(const Call&, const common::v1::ListAnswersRequest& request,
                           common::v1::ListAnswersResponse& response);

  jobs::JobService jobs_;
  model_registry::ModelService models_;
  const DatasetStore datasets_;
  AnswerLog& answers_;
  const model_registry::Registry registry_;
  const Learner learner_;
};

}  // namespace tundish::datasets
