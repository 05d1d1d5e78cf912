#include "services/diagnosis/failure/failure_service.h"

#include "common/base/paging.h"
#include "common/store/requests.h"
#include "services/diagnosis/failure/fleet.h"
#include "services/diagnosis/failure/predictions.h"
#include "services/diagnosis/failure/training_job.h"
#include "services/diagnosis/model_file.h"

namespace tundish::diagnosis::failure {
namespace {

using datasets::Frame;
using store::Transaction;

// The live version. The response is told which it is, and which windows it answers.
template <typename Response>
absl::StatusOr<std::shared_ptr<const FailureModel>> Begin(datasets::Stores& stores, const std::string& name,
                                                          const v1::Windows& asked, Response& response) {
  ASSIGN_OR_RETURN(const model_registry::LiveModel live, RequireModel<FailureModel>(stores, name));
  response.set_model_version(live.version);
  ASSIGN_OR_RETURN(*response.mutable_within(), live.As<FailureModel>().Resolve(asked));
  return std::static_pointer_cast<const FailureModel>(live.servable);
}

std::string MachineName(std::string_view given) {
  std::string buffer;
  return std::string(CanonicalName(given, buffer));
}

}  // namespace

absl::StatusOr<FailureService> FailureService::Open(store::Database& database, datasets::Stores& stores) {
  RETURN_IF_ERROR(MachineStore::Migrate(database));
  return FailureService(database, stores);
}

void FailureService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &FailureService::InspectHistories);
  handlers.Add(this, &FailureService::TrainModel);
  handlers.Add(this, &FailureService::Predict);
  handlers.Add(this, &FailureService::ReportReadings);
  handlers.Add(this, &FailureService::RecordRepair);
  handlers.Add(this, &FailureService::ForgetMachine);
  handlers.Add(this, &FailureService::ListMachines);
  handlers.Add(this, &FailureService::GetMachineTrend);
}

absl::Status FailureService::InspectHistories(const Call&, const v1::InspectHistoriesRequest& request,
                                              const Table& table, v1::InspectHistoriesResponse& response) {
  ASSIGN_OR_RETURN(const Frame frame, Frame::Read(table, datasets::AlwaysInPercent));
  ASSIGN_OR_RETURN(Prepared prepared, Prepare(frame, request.settings()));
  *response.mutable_card() = std::move(prepared.card);
  response.set_objection(prepared.objection.message());
  return absl::OkStatus();
}

absl::Status FailureService::TrainModel(const Call& call, const v1::TrainFailureModelRequest& request,
                                        const Table& table, v1::TrainFailureModelResponse& response) {
  RETURN_IF_ERROR(CheckNameIsFor<FailureModel>(stores_, request.model()));
  datasets::stored::TrainingJob job;
  Frame frame;
  if (table.width() == 0) {
    ASSIGN_OR_RETURN(const auto live, RequireModel<FailureModel>(stores_, request.model()));
    job.set_dataset(live.As<FailureModel>().learnt.dataset());
    job.set_settings(live.As<FailureModel>().learnt.settings());
  } else {
    ASSIGN_OR_RETURN(frame, Frame::Read(table, datasets::AlwaysInPercent));
    // What would stop the job stops the call.
    ASSIGN_OR_RETURN(const Prepared prepared, Prepare(frame, request.settings()));
    RETURN_IF_ERROR(WithContext(prepared.objection, table.source()));
  }
  // Serialised messages merge when they are joined.
  request.settings().AppendToString(job.mutable_settings());
  job.set_promote(!request.no_promote());
  return stores_.StartTraining(call, kTrainFailureJob, request.model(), job, table, frame, response);
}

absl::Status FailureService::Predict(const Call& call, const v1::PredictFailuresRequest& request,
                                     const Table& table, v1::PredictFailuresResponse& response) {
  ASSIGN_OR_RETURN(const auto model, Begin(stores_, request.model(), request.within(), response));
  ASSIGN_OR_RETURN(const Frame frame, Frame::Read(table, datasets::AlwaysInPercent));
  ASSIGN_OR_RETURN(const Table answers,
                   PredictHistories(call, *model, frame, response.within(), request.latest_only()));
  answers.ToProto(*response.mutable_table());
  return absl::OkStatus();
}

absl::Status FailureService::ReportReadings(const Call& call, const v1::ReportReadingsRequest& request,
                                            v1::ReportReadingsResponse& response) {
  ASSIGN_OR_RETURN(const auto model, Begin(stores_, request.model(), request.within(), response));
  ASSIGN_OR_RETURN(const Frame frame,
                   Frame::OfCall(request.readings(), request.table(), datasets::AlwaysInPercent));
  std::vector<std::string_view> ids;
  for (const common::v1::Record& reading : request.readings()) ids.emplace_back(reading.id());
  ASSIGN_OR_RETURN(const Readings readings, model->Read(frame, /*all_sensors=*/false, ids));
  std::vector<bool> is_known(frame.columns().size());
  for (const v1::HistoryColumn& column : model->card.columns()) {
    if (const std::optional<int> place = frame.Find(column.name())) is_known[*place] = true;
  }
  for (int c = 0; c < is_known.size(); ++c) {
    if (!is_known[c]) response.add_unknown_columns(frame.columns()[c].name);
  }
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) {
    return Fleet{*model, response.within(), {transaction, request.model()}}.Report(readings, response);
  });
}

absl::Status FailureService::RecordRepair(const Call& call, const v1::RecordRepairRequest& request,
                                          v1::RecordRepairResponse& response) {
  ASSIGN_OR_RETURN(const auto model, Begin(stores_, request.model(), {}, response));
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) {
    return Fleet{*model, response.within(), {transaction, request.model()}}.Repair(
        MachineName(request.machine()), request.time(), *response.mutable_machine());
  });
}

absl::Status FailureService::ForgetMachine(const Call& call, const v1::ForgetMachineRequest& request,
                                           v1::ForgetMachineResponse& response) {
  RETURN_IF_ERROR(RequireModel<FailureModel>(stores_, request.model()).status());
  const std::string name = MachineName(request.machine());
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) -> absl::Status {
    MachineStore store(transaction, request.model());
    RETURN_IF_ERROR(store.Require(name).status());
    return store.Forget(name);
  });
}

absl::Status FailureService::ListMachines(const Call&, const v1::ListMachinesRequest& request,
                                          v1::ListMachinesResponse& response) {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  ASSIGN_OR_RETURN(const auto model, Begin(stores_, request.model(), request.within(), response));
  ASSIGN_OR_RETURN(auto risks, database_.ReadValue([&](Transaction& transaction) {
    return Fleet{*model, response.within(), {transaction, request.model()}}.List();
  }));
  for (int64_t i = page.position; i < page.End(risks.size()); ++i)
    *response.add_machines() = std::move(risks[i]);
  response.set_next_page_token(page.NextToken(risks.size()));
  response.set_total(risks.size());
  return absl::OkStatus();
}

absl::Status FailureService::GetMachineTrend(const Call&, const v1::GetMachineTrendRequest& request,
                                             v1::GetMachineTrendResponse& response) {
  ASSIGN_OR_RETURN(const auto model, Begin(stores_, request.model(), request.within(), response));
  return database_.Read([&](Transaction& transaction) {
    return Fleet{*model, response.within(), {transaction, request.model()}}.Trend(
        MachineName(request.machine()), response);
  });
}

}  // namespace tundish::diagnosis::failure
