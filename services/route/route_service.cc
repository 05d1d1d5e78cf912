#include "services/route/route_service.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/training_rows.h"
#include "services/route/answers.h"
#include "services/route/column_roles.h"
#include "services/route/monitor.h"
#include "services/route/problems.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

using datasets::Frame;
using model_registry::LiveModel;

// Fills `card` as far as it gets, and returns what would stop training.
absl::Status Inspect(const Frame& frame, const v1::RouteSettings& settings, v1::RouteCard& card) {
  RETURN_IF_ERROR(CheckSettings(settings));
  ASSIGN_OR_RETURN(History history, History::Read(frame, settings));
  absl::StatusOr<std::vector<Problem>> problems = MakeProblems(frame, history);
  card = std::move(history.card);
  RETURN_IF_ERROR(problems.status());
  for (Problem& problem : *problems) *card.add_forks() = std::move(problem.fork);
  return absl::OkStatus();
}

// Rows for a dataset must suit the latest version that was trained on it, or else have all its columns.
absl::Status CheckAppendedRows(const common::v1::Dataset& dataset, const google::protobuf::Any& details,
                               const Frame& rows) {
  std::vector<std::string> lacking(dataset.columns().begin(), dataset.columns().end());
  v1::RouteCard card;
  const bool is_known = details.UnpackTo(&card);
  for (const v1::RouteColumn& column : card.columns()) {
    if (column.role() > v1::ROUTE_COLUMN_ROLE_OUTCOME && column.role() != v1::ROUTE_COLUMN_ROLE_GROUP)
      std::erase(lacking, column.name());
    if (const auto own = rows.Find(column.name());
        own && column.numeric() && column.role() == v1::ROUTE_COLUMN_ROLE_INPUT)
      RETURN_IF_ERROR(rows.columns()[*own].ambiguity);
  }
  RETURN_IF_ERROR(datasets::RequireColumns(rows, std::move(lacking)));
  return is_known ? CheckRows(rows, card.settings()) : absl::OkStatus();
}

}  // namespace

RouteService::RouteService(datasets::Stores& stores)
    : stores_(stores),
      datasets_(stores, {.in_percent = datasets::AlwaysInPercent,
                         .outcomes_of = std::bind_front(OutcomesOf, std::ref(stores)),
                         .check_rows = CheckAppendedRows}) {}

void RouteService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &RouteService::InspectHistory);
  handlers.Add(this, &RouteService::TrainModel);
  handlers.Add(this, &RouteService::RecommendRoutes);
  handlers.Add(this, &RouteService::GetReport);
  datasets_.Mount(handlers);
}

absl::Status RouteService::InspectHistory(const Call&, const v1::InspectHistoryRequest& request,
                                          const Table& table, v1::InspectHistoryResponse& response) {
  ASSIGN_OR_RETURN(const Frame frame, Frame::Read(table, datasets::AlwaysInPercent));
  v1::RouteCard& card = *response.mutable_card();
  response.set_objection(Inspect(frame, request.settings(), card).message());
  if (!card.columns().empty()) return absl::OkStatus();
  *card.mutable_settings() = request.settings();
  card.set_rows_read(frame.rows());
  // The columns are there whatever it finds, and it finds no more than the objection says.
  AssignRoles(frame, {}, card).IgnoreError();
  return absl::OkStatus();
}

absl::Status RouteService::TrainModel(const Call& call, const v1::TrainRouteModelRequest& request,
                                      const Table& table, v1::TrainRouteModelResponse& response) {
  RETURN_IF_ERROR(CheckIdentifier("model", request.model()));
  v1::RouteSettings settings;
  datasets::stored::TrainingJob job;
  Frame frame;
  if (table.width() == 0) {
    ASSIGN_OR_RETURN(const LiveModel live, stores_.models.Require(request.model()));
    job = datasets::RetrainingOf(live.As<RouteModel>().learnt);
    if (request.settings().route().empty() && request.settings().step().empty())
      settings = live.As<RouteModel>().card.settings();
  }
  settings.MergeFrom(request.settings());
  RETURN_IF_ERROR(CheckSettings(settings));
  if (table.width() > 0) {
    ASSIGN_OR_RETURN(frame, Frame::Read(table, datasets::AlwaysInPercent));
    // What would stop the job stops the call.
    v1::RouteCard card;
    RETURN_IF_ERROR(Inspect(frame, settings, card));
  }
  job.set_settings(settings.SerializeAsString());
  job.set_promote(!request.no_promote());
  return stores_.StartTraining(call, datasets::kTrainJob, request.model(), job, table, frame, response);
}

absl::Status RouteService::RecommendRoutes(const Call& call, const v1::RecommendRoutesRequest& request,
                                           v1::RecommendRoutesResponse& response) {
  RETURN_IF_ERROR(BoundedCount("rows_before", request.rows_before(), 0, kMaxRows).status());
  ASSIGN_OR_RETURN(const LiveModel live, stores_.models.Require(request.model()));
  ASSIGN_OR_RETURN(datasets::AnswerLog::Answers log,
                   Recommend(call, live.As<RouteModel>(), request, response));
  response.set_model_version(live.version);
  return stores_.answers->Add(request.model(), live.version, std::move(log));
}

absl::Status RouteService::GetReport(const Call&, const v1::GetRouteReportRequest& request,
                                     v1::GetRouteReportResponse& response) {
  ASSIGN_OR_RETURN(response, LiveReport(stores_, request.model()));
  return absl::OkStatus();
}

}  // namespace tundish::route
