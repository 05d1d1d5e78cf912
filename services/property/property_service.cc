#include "services/property/property_service.h"

#include "common/base/enum_words.h"
#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/store/requests.h"
#include "services/property/column_names.h"
#include "services/property/design_answer.h"
#include "services/property/metallurgy.h"
#include "services/property/metallurgy_answers.h"
#include "services/property/monitor.h"
#include "services/property/specification_sheet.h"
#include "services/property/training_job.h"

namespace tundish::property {
namespace {

using datasets::Frame;
using datasets::Stores;
using datasets::stored::TrainingJob;
using model_registry::LiveModel;
using Records = google::protobuf::RepeatedPtrField<common::v1::Record>;

absl::StatusOr<Frame> CoilsOf(const v1::PredictPropertiesRequest& request, const PropertyModel& model) {
  ASSIGN_OR_RETURN(Frame coils, Frame::OfCall(request.coils(), request.table(), InPercent));
  if (request.only_row() == 0) return coils;
  if (!request.coils().empty()) return InvalidArgument("only_row is for a table, not for records");
  if (request.only_row() < 1 || request.only_row() > coils.rows()) {
    return InvalidArgument("there is no coil ", request.only_row(), "; ", coils.source(), " has ",
                           Counted(coils.rows(), "coil"));
  }
  // Only the whole table shows that a column is ambiguous.
  RETURN_IF_ERROR(model.encoder.Bind(coils).status());
  return coils.Select({request.only_row() - 1});
}

common::v1::LoggedAnswer LogEntryOf(common::v1::Record inputs, const v1::CoilPrediction& answer) {
  common::v1::LoggedAnswer entry;
  (*entry.mutable_inputs() = std::move(inputs)).set_id(answer.id());
  auto& numbers = *entry.mutable_answer()->mutable_numbers();
  for (const v1::PropertyPrediction& property : answer.properties()) {
    numbers[property.target()] = property.value();
    numbers[property.target() + "/lower"] = property.lower();
    numbers[property.target() + "/upper"] = property.upper();
  }
  if (answer.has_conformance()) {
    (*entry.mutable_answer()->mutable_texts())["verdict"] = EnumWord(answer.conformance().verdict());
    (*entry.mutable_answer()->mutable_texts())["specification"] = answer.conformance().specification();
  }
  return entry;
}

absl::Status ObjectionTo(const Frame& frame, const v1::TrainingSettings& settings) {
  const absl::StatusOr<Prepared> prepared = Prepare(frame, settings);
  return prepared.ok() ? prepared->objection : prepared.status();
}

// The live version's columns or, while the first version is still in training, those that it will have.
absl::StatusOr<v1::PropertyCard> ColumnsOf(Stores& stores, const std::string& model) {
  const absl::StatusOr<LiveModel> live = stores.models.Require(model);
  if (live.ok()) return live->As<PropertyModel>().card;
  ASSIGN_OR_RETURN(const std::optional<std::string> spec, stores.jobs.SpecOfLatestUnfinished(model));
  TrainingJob job;
  v1::TrainingSettings settings;
  if (!spec || !job.ParseFromString(*spec) || !settings.ParseFromString(job.settings())) {
    // It may have ended just now.
    ASSIGN_OR_RETURN(const LiveModel trained, stores.models.Require(model));
    return trained.As<PropertyModel>().card;
  }
  ASSIGN_OR_RETURN(const Frame frame, stores.datasets.Load(job.dataset()));
  ASSIGN_OR_RETURN(Prepared prepared, Prepare(frame, settings));
  return std::move(prepared.card);
}

std::vector<std::string> TargetsOf(const v1::PropertyCard& card) {
  std::vector<std::string> targets;
  for (const v1::ColumnReport& column : card.columns()) {
    if (column.role() == v1::COLUMN_ROLE_TARGET) targets.push_back(column.name());
  }
  return targets;
}

absl::StatusOr<std::vector<datasets::Outcome>> OutcomesOf(Stores& stores, const std::string& model) {
  ASSIGN_OR_RETURN(const LiveModel live, stores.models.Require(model));
  std::vector<datasets::Outcome> outcomes;
  for (const std::string& target : live.As<PropertyModel>().targets) outcomes.push_back({target});
  return outcomes;
}

// Rows for a dataset need the inputs and targets of the live version that was trained on it, or else all
// columns.
absl::Status CheckAppendedRows(const common::v1::Dataset& dataset, const google::protobuf::Any& details,
                               const Frame& rows) {
  std::vector<std::string> needed(dataset.columns().begin(), dataset.columns().end());
  if (v1::PropertyCard card; details.UnpackTo(&card)) {
    needed.clear();
    for (const v1::ColumnReport& column : card.columns()) {
      if (column.needed() || column.role() == v1::COLUMN_ROLE_TARGET) needed.push_back(column.name());
      if (const auto own = rows.Find(column.name()); own && column.has_minimum())
        RETURN_IF_ERROR(rows.columns()[*own].ambiguity);
    }
  }
  return datasets::RequireColumns(rows, std::move(needed));
}

}  // namespace

PropertyService::PropertyService(Stores& stores, SpecificationStore& specifications)
    : stores_(stores),
      specifications_(specifications),
      datasets_(stores, {.in_percent = InPercent,
                         .outcomes_of = std::bind_front(OutcomesOf, std::ref(stores)),
                         .check_rows = CheckAppendedRows}) {}

void PropertyService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &PropertyService::InspectTable);
  handlers.Add(this, &PropertyService::TrainModel);
  handlers.Add(this, &PropertyService::Predict);
  handlers.Add(this, &PropertyService::DesignCoil);
  handlers.Add(this, &PropertyService::ComputeMetallurgy);
  handlers.Add(this, &PropertyService::ImportSpecifications);
  handlers.Add(this, &PropertyService::GetSpecifications);
  handlers.Add(this, &PropertyService::GetLiveReport);
  datasets_.Mount(handlers);
}

absl::Status PropertyService::InspectTable(const Call&, const v1::InspectTableRequest& request,
                                           const Table& table, v1::InspectTableResponse& response) {
  RETURN_IF_ERROR(CheckSettings(request.settings()));
  ASSIGN_OR_RETURN(const Frame frame, ReadFrame(table));
  ASSIGN_OR_RETURN(Prepared prepared, Prepare(frame, request.settings()));
  *response.mutable_card() = std::move(prepared.card);
  response.set_objection(prepared.objection.message());
  return absl::OkStatus();
}

absl::Status PropertyService::TrainModel(const Call& call, const v1::TrainPropertyModelRequest& request,
                                         const Table& table, v1::TrainPropertyModelResponse& response) {
  RETURN_IF_ERROR(CheckIdentifier("model", request.model()));
  RETURN_IF_ERROR(CheckSettings(request.settings()));
  TrainingJob job;
  Frame frame;
  if (table.width() == 0) {
    ASSIGN_OR_RETURN(const LiveModel live, stores_.models.Require(request.model()));
    job = datasets::RetrainingOf(live.As<PropertyModel>().learnt);
    // Serialised messages merge when they are joined.
    job.set_settings((request.settings().targets().empty() ? job.settings() : "") +
                     request.settings().SerializeAsString());
  } else {
    ASSIGN_OR_RETURN(frame, ReadFrame(table));
    // What would stop the job stops the call.
    RETURN_IF_ERROR(WithContext(ObjectionTo(frame, request.settings()), table.source()));
    job.set_settings(request.settings().SerializeAsString());
  }
  job.set_promote(!request.no_promote());
  return stores_.StartTraining(call, datasets::kTrainJob, request.model(), job, table, frame, response);
}

absl::Status PropertyService::Predict(const Call& call, const v1::PredictPropertiesRequest& request,
                                      v1::PredictPropertiesResponse& response) {
  ASSIGN_OR_RETURN(const int similar, BoundedCount("similar", request.similar(), 0, 20));
  ASSIGN_OR_RETURN(const int rows_before, BoundedCount("rows_before", request.rows_before(), 0, kMaxRows));
  ASSIGN_OR_RETURN(const LiveModel live, stores_.models.Require(request.model()));
  ASSIGN_OR_RETURN(const auto specifications, specifications_.InForce(request.model()));
  const auto& model = live.As<PropertyModel>();
  ASSIGN_OR_RETURN(const Frame coils, CoilsOf(request, model));
  if (coils.rows() > (request.explain() ? 100 : similar > 0 ? 1000 : kMaxRows)) {
    return InvalidArgument("a call can explain at most 100 coils, and find similar ones for at most 1,000");
  }
  ASSIGN_OR_RETURN(const int ids, request.id_column().empty() ? -1 : coils.Require(request.id_column()));
  ASSIGN_OR_RETURN(const CoilEncoder::Binding binding, model.encoder.Bind(coils));

  auto& answers = *response.mutable_predictions();
  RETURN_IF_ERROR(AnswerCoils(call, {model, specifications.get()}, coils, binding,
                              {request.explain(), similar}, answers));
  datasets::AnswerLog::Answers log;
  for (int row = 0; row < coils.rows(); ++row) {
    v1::CoilPrediction& answer = answers[row];
    answer.set_row(rows_before + std::max(request.only_row(), row + 1));
    if (request.only_row() != 0) *answer.mutable_inputs() = model.encoder.Describe(binding, row);
    if (ids >= 0 || !request.coils().empty())
      answer.set_id(ids >= 0 ? coils.columns()[ids].Text(row)
                             : std::string(Trimmed(request.coils(row).id())));
    if (!answer.id().empty() && answer.error().empty())
      log.push_back(LogEntryOf(model.encoder.Describe(binding, row), answer));
  }
  RETURN_IF_ERROR(stores_.answers->Add(request.model(), live.version, std::move(log)));
  response.set_model_version(live.version);
  if (!request.as_table()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Table table, AnswerTable(model, answers));
  table.ToProto(*response.mutable_table());
  response.clear_predictions();
  return absl::OkStatus();
}

absl::Status PropertyService::DesignCoil(const Call& call, const v1::DesignCoilRequest& request,
                                         v1::DesignCoilResponse& response) {
  ASSIGN_OR_RETURN(const LiveModel live, stores_.models.Require(request.model()));
  ASSIGN_OR_RETURN(const auto specifications, specifications_.InForce(request.model()));
  Records records;
  if (request.has_coil()) *records.Add() = request.coil();
  ASSIGN_OR_RETURN(const Frame coil, Frame::OfCall(records, request.table(), InPercent));
  if (coil.rows() != 1)
    return InvalidArgument(coil.source(), " has ", coil.rows(), " rows, and a design is for one coil");
  response.set_model_version(live.version);
  return AnswerDesign(call, {live.As<PropertyModel>(), specifications.get()}, coil, request, response);
}

absl::Status PropertyService::ComputeMetallurgy(const Call&, const v1::ComputeMetallurgyRequest& request,
                                                v1::ComputeMetallurgyResponse& response) {
  ASSIGN_OR_RETURN(const Frame steels, Frame::OfCall(request.steels(), request.table(), InPercent));
  return AnswerMetallurgy(steels, request.has_temperature_c() ? request.temperature_c() : kDefaultCoilingC,
                          response);
}

absl::Status PropertyService::ImportSpecifications(const Call& call,
                                                   const v1::ImportSpecificationsRequest& request,
                                                   const Table& table,
                                                   v1::ImportSpecificationsResponse& response) {
  // A retry gets its first answer even if the model's training has been cancelled since.
  ASSIGN_OR_RETURN(const bool done, store::Replay(stores_.jobs.database(), call, response));
  if (done) return absl::OkStatus();
  ASSIGN_OR_RETURN(const v1::PropertyCard card, ColumnsOf(stores_, request.model()));
  const std::vector<std::string> targets = TargetsOf(card);
  ASSIGN_OR_RETURN(v1::SpecificationSet set,
                   ReadSpecifications(table, [&](std::string_view name) -> absl::StatusOr<std::string> {
                     ASSIGN_OR_RETURN(const int target, FindTarget(targets, name));
                     return targets[target];
                   }));
  const auto has = [&](auto test) { return std::ranges::any_of(card.columns(), test); };
  for (const v1::Specification& band : set.specifications()) {
    if (!band.grade().empty() &&
        !has([](const auto& column) { return column.role() == v1::COLUMN_ROLE_GRADE; })) {
      return FailedPrecondition(
          "the limits go by grade, but the model has no grade column; train it with --role COLUMN=grade");
    }
    if ((band.has_thickness_over() || band.has_thickness_up_to()) &&
        !has([](const auto& column) { return column.meaning() == kThickness; })) {
      return FailedPrecondition(
          "the limits go by thickness, but the model has no such column; train it with --meaning "
          "COLUMN=thickness");
    }
  }
  return specifications_.Add(call, request.model(), std::move(set), response);
}

absl::Status PropertyService::GetSpecifications(const Call&, const v1::GetSpecificationsRequest& request,
                                                v1::GetSpecificationsResponse& response) {
  ASSIGN_OR_RETURN(*response.mutable_specifications(),
                   specifications_.Get(request.model(), request.version()));
  return absl::OkStatus();
}

absl::Status PropertyService::GetLiveReport(const Call&, const v1::GetLiveReportRequest& request,
                                            v1::GetLiveReportResponse& response) {
  ASSIGN_OR_RETURN(response, LiveReport(stores_, request.model()));
  return absl::OkStatus();
}

}  // namespace tundish::property
