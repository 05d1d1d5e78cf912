#include "common/datasets/dataset_service.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/table/header.h"
#include "common/table/table_stream.h"

namespace tundish::datasets {

namespace v1 = common::v1;

namespace {

absl::Status ReadCell(const Outcome& column, const Series& series, int row, v1::Record& outcome) {
  if (column.read_word) {
    if (series.Word(row).empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN((*outcome.mutable_texts())[column.name], column.read_word(series.Word(row)));
    return absl::OkStatus();
  }
  if (series.IsWord(row)) return InvalidArgument(Quoted(series.texts[row]), " is not a number");
  if (!std::isfinite(series.numbers[row])) return absl::OkStatus();
  if (column.check_number) RETURN_IF_ERROR(column.check_number(series.numbers[row]));
  (*outcome.mutable_numbers())[column.name] = series.numbers[row];
  return absl::OkStatus();
}

}  // namespace

void DatasetService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &DatasetService::ListDatasets);
  handlers.Add(this, &DatasetService::AppendRows);
  handlers.Add(this, &DatasetService::DownloadDataset);
  handlers.Add(this, &DatasetService::DeleteDataset);
  handlers.Add(this, &DatasetService::RecordOutcomes);
  handlers.Add(this, &DatasetService::WithdrawOutcomes);
  handlers.Add(this, &DatasetService::ListAnswers);
  jobs_.Mount(handlers);
  models_.Mount(handlers);
}

absl::StatusOr<std::string> DatasetService::DatasetOf(const std::string& dataset_or_model) const {
  if (datasets_.IsName(dataset_or_model)) return dataset_or_model;
  ASSIGN_OR_RETURN(const v1::ModelVersion live, registry_.Get(dataset_or_model, 0));
  if (live.card().dataset().empty())
    return FailedPrecondition("model ", Quoted(dataset_or_model), " was not trained on a table");
  return live.card().dataset();
}

absl::Status DatasetService::ListDatasets(const Call&, const v1::ListDatasetsRequest& request,
                                          v1::ListDatasetsResponse& response) {
  return datasets_.List(request, response);
}

absl::Status DatasetService::AppendRows(const Call& call, const v1::AppendRowsRequest& request,
                                        const Table& table, v1::AppendRowsResponse& response) {
  ASSIGN_OR_RETURN(const std::string name, DatasetOf(request.dataset()));
  ASSIGN_OR_RETURN(const v1::Dataset dataset, datasets_.Get(name));
  ASSIGN_OR_RETURN(const Frame frame, Frame::Read(table, learner_.in_percent));
  if (frame.rows() == 0) return InvalidArgument(table.source(), " has no rows below its header");
  const absl::StatusOr<v1::ModelVersion> live = registry_.Get(dataset.model(), 0);
  const bool has_learnt_it = live.ok() && live->card().dataset() == dataset.name();
  RETURN_IF_ERROR(WithContext(
      learner_.check_rows(dataset, has_learnt_it ? live->card().details() : google::protobuf::Any(), frame),
      table.source()));
  return datasets_.Append(call, name, frame, table.Sha256Hex(), response);
}

absl::Status DatasetService::DownloadDataset(const Call&, const v1::DownloadDatasetRequest& request,
                                             server::Send send) {
  ASSIGN_OR_RETURN(const std::string name, DatasetOf(request.dataset()));
  ASSIGN_OR_RETURN(const Frame frame, datasets_.Load(name));
  ASSIGN_OR_RETURN(const Table table, frame.ToTable());
  v1::DownloadDatasetResponse part;
  SendTable(table, part, send);
  return absl::OkStatus();
}

absl::Status DatasetService::DeleteDataset(const Call& call, const v1::DeleteDatasetRequest& request,
                                           v1::DeleteDatasetResponse& response) {
  const auto check = [&](store::Transaction& transaction, const v1::Dataset& dataset) -> absl::Status {
    const absl::StatusOr<v1::ModelVersion> live = registry_.Get(transaction, dataset.model(), 0);
    if (!absl::IsNotFound(live.status())) RETURN_IF_ERROR(live.status());
    if (live.ok() && live->card().dataset() == dataset.name())
      return FailedPrecondition(live->name(), " is live and trains again on ", dataset.name(),
                                "; train on another file first");
    ASSIGN_OR_RETURN(const bool busy, jobs::JobStore::HasUnfinished(transaction, dataset.model()));
    return busy ? FailedPrecondition("model ", Quoted(dataset.model()),
                                     " has an unfinished job; wait, or cancel it")
                : absl::OkStatus();
  };
  return datasets_.Delete(call, request.dataset(), check, response);
}

absl::Status DatasetService::RecordOutcomes(const Call& call, const v1::RecordOutcomesRequest& request,
                                            const Table& table, v1::RecordOutcomesResponse& response) {
  // They go in as one transaction, which must stay short.
  constexpr int kMaxOutcomes = 100'000;
  if (table.rows() - ReadHeader(table).first_data_row > kMaxOutcomes)
    return InvalidArgument("a call can record at most 100,000 outcomes");
  ASSIGN_OR_RETURN(const std::vector<Outcome> wanted, learner_.outcomes_of(request.model()));
  ASSIGN_OR_RETURN(const Frame frame, Frame::Read(table, learner_.in_percent));
  const absl::StatusOr<int> ids = frame.Require(request.id_column().empty() ? "id" : request.id_column());
  if (!ids.ok()) return WithContext(ids.status(), "name the column of unit ids with --id");
  std::vector<std::pair<const Outcome*, const Series*>> results;
  std::vector<std::string> names;
  for (const Outcome& outcome : wanted) {
    const std::optional<int> column = frame.Find(names.emplace_back(outcome.name));
    if (!column) continue;
    results.emplace_back(&outcome, &frame.columns()[*column]);
    if (!outcome.read_word) RETURN_IF_ERROR(frame.columns()[*column].ambiguity);
  }
  if (results.empty())
    return InvalidArgument(table.source(), " has none of the model's targets: ", ListChoices(names));

  std::vector<v1::Record> outcomes;
  for (int row = 0; row < frame.rows(); ++row) {
    v1::Record outcome;
    outcome.set_id(frame.columns()[*ids].Text(row));
    std::string problem;
    for (const auto& [column, series] : results) {
      if (const absl::Status read = ReadCell(*column, *series, row, outcome); !read.ok())
        problem = absl::StrCat("column ", Quoted(column->name), ": ", read.message());
    }
    const bool has_result = !outcome.numbers().empty() || !outcome.texts().empty();
    if (outcome.id().empty() || (!has_result && problem.empty()))
      problem = outcome.id().empty() ? "it has no id" : "it has no result";
    if (!outcome.id().empty() && has_result) outcomes.push_back(std::move(outcome));
    if (problem.empty() || response.skipped_rows_size() == kMaxAnswers) continue;
    v1::RowProblem& skipped = *response.add_skipped_rows();
    skipped.set_source_row(frame.source_row(row));
    skipped.set_reason(problem);
  }
  return answers_.RecordOutcomes(call, request.model(), outcomes, response);
}

absl::Status DatasetService::WithdrawOutcomes(const Call& call, const v1::WithdrawOutcomesRequest& request,
                                              v1::WithdrawOutcomesResponse& response) {
  return answers_.Withdraw(call, request, response);
}

absl::Status DatasetService::ListAnswers(const Call&, const v1::ListAnswersRequest& request,
                                         v1::ListAnswersResponse& response) {
  RETURN_IF_ERROR(registry_.Get(request.model(), 0).status());
  return answers_.List(request, response);
}

}  // namespace tundish::datasets
