#pragma once

#include <functional>

#include "common/datasets/answer_log.h"
#include "common/datasets/dataset_store.h"
#include "common/model_registry/registry.h"
#include "common/server/server.h"

namespace tundish::datasets {

// What the service that mounts DatasetService knows about its columns.
struct Learner {
  std::function<bool(std::string_view column)> in_percent;
  // The names of a model's outcomes, each of which is a number.
  std::function<absl::StatusOr<std::vector<std::string>>(const std::string& model)> outcomes_of;
  // Fails if the rows lack a column that training on the dataset needs.
  std::function<absl::Status(const common::v1::Dataset& dataset, const Frame& rows)> check_rows;
};

// tundish.common.v1.DatasetService.
class DatasetService {
 public:
  DatasetService(DatasetStore datasets, AnswerLog& answers, model_registry::Registry registry,
                 Learner learner)
      : datasets_(std::move(datasets)),
        answers_(answers),
        registry_(std::move(registry)),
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
  absl::Status RecordOutcomes(const Call& call, const common::v1::RecordOutcomesRequest& request,
                              const Table& table, common::v1::RecordOutcomesResponse& response);
  absl::Status WithdrawOutcomes(const Call& call, const common::v1::WithdrawOutcomesRequest& request,
                                common::v1::WithdrawOutcomesResponse& response);
  absl::Status ListAnswers(const Call&, const common::v1::ListAnswersRequest& request,
                           common::v1::ListAnswersResponse& response);

  const DatasetStore datasets_;
  AnswerLog& answers_;
  const model_registry::Registry registry_;
  const Learner learner_;
};

}  // namespace tundish::datasets
