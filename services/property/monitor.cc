#include "services/property/monitor.h"

#include <set>

#include "common/base/status.h"
#include "common/datasets/training_rows.h"
#include "services/property/column_names.h"
#include "services/property/drift.h"
#include "services/property/heats.h"
#include "services/property/property_model.h"

namespace tundish::property {
namespace {

constexpr int kWindow = 1000;
// With fewer, chance alone gives an index that looks like a shift.
constexpr int kMinForDrift = 100;

v1::LiveError ErrorOf(const std::string& target, const datasets::AnswerLog::Answers& answers) {
  v1::LiveError error;
  error.set_target(target);
  double absolute = 0, signed_sum = 0, covered = 0;
  for (const common::v1::LoggedAnswer& answer : answers) {
    const auto& said = answer.answer().numbers();
    const auto& results = answer.outcome().numbers();
    if (!said.contains(target) || !results.contains(target)) continue;
    const double result = results.at(target);
    error.set_outcomes(error.outcomes() + 1);
    absolute += std::abs(said.at(target) - result);
    signed_sum += said.at(target) - result;
    covered += result >= said.at(target + "/lower") && result <= said.at(target + "/upper") ? 1 : 0;
  }
  if (error.outcomes() == 0) return error;
  error.set_mae(absolute / error.outcomes());
  error.set_bias(signed_sum / error.outcomes());
  error.set_coverage(covered / error.outcomes());
  return error;
}

absl::Status AddDrift(const PropertyModel& model, datasets::AnswerLog::Answers answers,
                      v1::GetLiveReportResponse& report) {
  google::protobuf::RepeatedPtrField<common::v1::Record> records;
  for (common::v1::LoggedAnswer& answer : answers) *records.Add() = std::move(*answer.mutable_inputs());
  ASSIGN_OR_RETURN(const datasets::Frame frame, datasets::Frame::Read(records, InPercent));
  const absl::StatusOr<Matrix> x = model.encoder.EncodeRows(frame, frame.AllRows());
  // The answers are all from a version with other inputs.
  if (!x.ok()) return absl::OkStatus();
  // The coils of a heat are alike, so chance goes by the number of heats.
  std::vector<v1::ColumnReport> columns(frame.columns().size());
  for (size_t c = 0; c < columns.size(); ++c) {
    const auto known =
        std::ranges::find(model.card.columns(), frame.columns()[c].name, &v1::ColumnReport::name);
    if (known != model.card.columns().end()) columns[c] = *known;
  }
  const std::vector<int> heats = FindHeats(frame, columns).of_row;
  const Sizes sizes = {model.card.groups(), static_cast<int>(std::set(heats.begin(), heats.end()).size())};
  for (size_t input = 0; input < model.profiles.size(); ++input) {
    v1::Drift& drift = *report.add_drift();
    drift.set_input(model.encoder.inputs()[input].name);
    drift.set_index(StabilityIndex(model.profiles[input], *x, input, sizes));
  }
  std::ranges::stable_sort(*report.mutable_drift(), std::greater(), &v1::Drift::index);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::GetLiveReportResponse> LiveReport(datasets::Stores& stores, const std::string& name) {
  ASSIGN_OR_RETURN(const model_registry::LiveModel live, stores.models.Require(name));
  const auto& model = live.As<PropertyModel>();
  RETURN_IF_ERROR(stores.answers->Flush());
  v1::GetLiveReportResponse report;
  report.set_model_version(live.version);
  report.set_retrain_after(model.learnt.retrain_after());
  ASSIGN_OR_RETURN(const int new_outcomes, datasets::CountNewRows(stores, name, model.learnt));
  report.set_new_outcomes(new_outcomes);
  ASSIGN_OR_RETURN(const auto tested, stores.answers->WithOutcomes(name, 0, kWindow));
  for (size_t t = 0; t < model.targets.size(); ++t)
    (*report.add_errors() = ErrorOf(model.targets[t], tested)).set_expected_mae(model.held_out_maes[t]);
  ASSIGN_OR_RETURN(auto latest, stores.answers->Latest(name, kWindow));
  report.set_answers(latest.size());
  if (latest.size() >= kMinForDrift) RETURN_IF_ERROR(AddDrift(model, std::move(latest), report));
  return report;
}

absl::Status SetGauges(datasets::Stores& stores, server::Metrics& metrics, const std::string& name) {
  ASSIGN_OR_RETURN(const v1::GetLiveReportResponse report, LiveReport(stores, name));
  for (const v1::LiveError& error : report.errors()) {
    if (!error.has_mae()) continue;
    const server::Metrics::Labels labels = {{"model", name}, {"target", error.target()}};
    metrics.SetGauge("tundish_live_mae", "Mean absolute error against lab results, in the target's unit.",
                     labels, error.mae());
    metrics.SetGauge("tundish_expected_mae", "The live version's held-out mean absolute error.", labels,
                     error.expected_mae());
    metrics.SetGauge("tundish_live_coverage", "Share of lab results inside their 90 % interval.", labels,
                     error.coverage());
  }
  if (!report.drift().empty()) {
    metrics.SetGauge("tundish_drift_index", "The greatest population stability index of any input.",
                     {{"model", name}}, report.drift(0).index());
  }
  return absl::OkStatus();
}

}  // namespace tundish::property
