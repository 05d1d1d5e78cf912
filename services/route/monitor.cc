#include "services/route/monitor.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/training_rows.h"
#include "services/route/answers.h"
#include "services/route/results.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

constexpr int kWindow = 1000;

// A log has no column for it, and its step column is for events.
std::string RouteColumn(const v1::RouteSettings& settings) {
  return IsLog(settings) ? "route" : settings.route();
}

// The outcome of each answer, or NaN.
absl::StatusOr<std::vector<double>> OutcomesIn(const datasets::AnswerLog::Answers& answers,
                                               const v1::RouteCard& trained) {
  google::protobuf::RepeatedPtrField<common::v1::Record> records;
  std::vector<Unit> units(answers.size());
  for (const common::v1::LoggedAnswer& answer : answers) {
    units[records.size()].AddStep(1, records.size());
    *records.Add() = answer.outcome();
  }
  ASSIGN_OR_RETURN(datasets::Frame frame, datasets::Frame::Read(records, datasets::AlwaysInPercent));
  records.Clear();
  common::v1::Record& all_columns = *records.Add();
  for (const v1::RouteColumn& column : trained.columns()) {
    if (column.role() == v1::ROUTE_COLUMN_ROLE_OUTCOME) (*all_columns.mutable_numbers())[column.name()] = NAN;
  }
  ASSIGN_OR_RETURN(const datasets::Frame empty, datasets::Frame::Read(records, datasets::AlwaysInPercent));
  frame.AddColumnsOf(empty);
  v1::RouteCard card;
  *card.mutable_settings() = trained.settings();
  ASSIGN_OR_RETURN(Results results, ReadResults(frame, units, {}, 0, card));
  return std::move(results.outcomes);
}

}  // namespace

absl::StatusOr<std::vector<datasets::Outcome>> OutcomesOf(datasets::Stores& stores, const std::string& name) {
  ASSIGN_OR_RETURN(const model_registry::LiveModel live, stores.models.Require(name));
  const v1::RouteCard& card = live.As<RouteModel>().card;
  const v1::RouteSettings& settings = card.settings();
  const auto any_word = [](std::string_view cell) -> absl::StatusOr<std::string> {
    return Abbreviated(cell, 1000);
  };
  // A route that is new to the plant is welcome.
  std::vector<datasets::Outcome> outcomes = {{RouteColumn(settings), any_word}};
  for (const v1::RouteColumn& column : card.columns()) {
    if (column.role() != v1::ROUTE_COLUMN_ROLE_OUTCOME) continue;
    const auto is = [&](const std::string& named) { return Squeezed(named) == Squeezed(column.name()); };
    datasets::Outcome& outcome = outcomes.emplace_back(datasets::Outcome{column.name()});
    if (!is(settings.maximise()) && !is(settings.minimise()) && !is(settings.price()) && !is(settings.cost()))
      outcome.read_word = any_word;
    if (is(settings.cost())) outcome.check_number = CheckCost;
  }
  return outcomes;
}

absl::StatusOr<v1::GetRouteReportResponse> LiveReport(datasets::Stores& stores, const std::string& name) {
  ASSIGN_OR_RETURN(const model_registry::LiveModel live, stores.models.Require(name));
  const auto& model = live.As<RouteModel>();
  RETURN_IF_ERROR(stores.answers->Flush());
  v1::GetRouteReportResponse report;
  report.set_model_version(live.version);
  report.set_retrain_after_rows(model.learnt.retrain_after());
  ASSIGN_OR_RETURN(const int new_rows, datasets::CountNewRows(stores, name, model.learnt));
  report.set_new_rows(new_rows);
  ASSIGN_OR_RETURN(const auto answers, stores.answers->WithOutcomes(name, 0, kWindow));
  if (answers.empty()) return report;
  ASSIGN_OR_RETURN(const std::vector<double> outcomes, OutcomesIn(answers, model.card));
  double followed = 0, predicted = 0, absolute = 0, signed_sum = 0;
  for (size_t i = 0; i < answers.size(); ++i) {
    const auto& said = answers[i].answer();
    const auto route = answers[i].outcome().texts().find(RouteColumn(model.card.settings()));
    if (route == answers[i].outcome().texts().end() || std::isnan(outcomes[i])) continue;
    report.set_units(report.units() + 1);
    // A log's route may be the whole of it, of which one step was the choice.
    std::vector<std::string_view> steps = absl::StrSplit(route->second, '>');
    steps.push_back(route->second);
    const auto was_taken = [&](std::string_view aggregate) {
      return std::ranges::count(steps, NameKey(aggregate), NameKey) > 0;
    };
    followed += was_taken(said.texts().at("next")) ? 1 : 0;
    for (const auto& [key, expected] : said.numbers()) {
      if (!key.starts_with(kExpected) || !was_taken(key.substr(kExpected.size()))) continue;
      ++predicted;
      absolute += std::abs(expected - outcomes[i]);
      signed_sum += expected - outcomes[i];
    }
  }
  if (report.units() > 0) report.set_followed(followed / report.units());
  if (predicted > 0) report.set_mae(absolute / predicted), report.set_bias(signed_sum / predicted);
  return report;
}

absl::Status SetGauges(datasets::Stores& stores, server::Metrics& metrics, const std::string& name) {
  ASSIGN_OR_RETURN(const v1::GetRouteReportResponse report, LiveReport(stores, name));
  if (report.has_followed())
    metrics.SetGauge("tundish_route_followed", "Share of finished units that went as advised.",
                     {{"model", name}}, report.followed());
  if (report.has_mae())
    metrics.SetGauge("tundish_route_mae", "Mean absolute error of the outcome expected on the route taken.",
                     {{"model", name}}, report.mae());
  return absl::OkStatus();
}

}  // namespace tundish::route
