#include "services/route/answers.h"

#include <absl/strings/str_replace.h>

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "services/route/asked_units.h"
#include "services/route/explanation.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

using datasets::Series;

common::v1::LoggedAnswer LogEntryOf(const RouteModel& model, const Adviser& adviser, const Unit& unit,
                                    const v1::Recommendation& answer) {
  common::v1::LoggedAnswer entry;
  common::v1::Record& inputs = *entry.mutable_inputs();
  inputs.set_id(answer.id());
  for (int c = 0; c < model.card.columns_size(); ++c) {
    const v1::RouteColumn& column = model.card.columns(c);
    const Series* series = adviser.SeriesOf(c);
    const bool is_input = column.role() == v1::ROUTE_COLUMN_ROLE_INPUT;
    const int row = is_input || column.role() == v1::ROUTE_COLUMN_ROLE_GROUP
                        ? InputSource{series, !column.numeric()}.RowAt(unit, unit.visits.size() - 1)
                        : -1;
    if (row >= 0 && is_input && column.numeric()) {
      (*inputs.mutable_numbers())[column.name()] = series->numbers[row];
    } else if (row >= 0) {
      (*inputs.mutable_texts())[column.name()] = Abbreviated(series->Word(row), 1024);
    }
  }
  // Its outcome then joins the events that are appended for it.
  if (IsLog(model.card.settings())) (*inputs.mutable_texts())[model.card.settings().unit()] = answer.id();
  const v1::Decision& first = answer.decisions(0);
  auto& texts = *entry.mutable_answer()->mutable_texts();
  texts["route"] = absl::StrJoin(answer.route(), ">");
  texts["fork"] = first.fork();
  texts["next"] = first.route();
  texts["basis"] = EnumWord(first.basis());
  auto& numbers = *entry.mutable_answer()->mutable_numbers();
  for (const v1::RouteOption& option : first.options()) {
    if (option.has_expected()) numbers[absl::StrCat(kExpected, option.route())] = option.expected();
    if (option.route() == first.route()) numbers["chance"] = option.chance();
  }
  return entry;
}

class AnswerTable {
 public:
  // The numbers are of the first fork ahead, but for the gain, which is of all.
  void Add(const v1::Recommendation& answer) {
    const v1::Decision& first =
        answer.decisions().empty() ? v1::Decision::default_instance() : answer.decisions(0);
    const auto chosen = std::ranges::find(first.options(), first.route(), &v1::RouteOption::route);
    const bool has_numbers = chosen != first.options().end() && chosen->has_expected();
    double gain = NAN;
    std::string why = !answer.error().empty() || !answer.decisions().empty() ? ""
                      : answer.route().empty()                               ? "It has reached the end."
                                                                             : "No fork is ahead.";
    for (const v1::Decision& decision : answer.decisions()) {
      if (decision.has_gain()) gain = decision.gain() + (std::isnan(gain) ? 0 : gain);
      absl::StrAppend(&why, why.empty() ? "" : " ",
                      answer.decisions_size() > 1 ? absl::StrCat("After ", decision.fork(), ": ") : "",
                      decision.why());
      if (!decision.assumed().empty())
        absl::StrAppend(&why, " Typical values stand in for ", absl::StrJoin(decision.assumed(), ", "), ".");
    }
    auto column = columns_.begin();
    (column++)->AddNumber(answer.row());
    (column++)->AddText(answer.id());
    (column++)->AddText(absl::StrJoin(answer.route(), ">"));
    (column++)->AddText(answer.route().empty() ? "" : answer.route(0));
    (column++)->AddText(
        answer.decisions().empty() ? "" : absl::StrReplaceAll(EnumWord(first.basis()), {{"-", " "}}));
    (column++)->AddNumber(has_numbers ? AsWritten(chosen->expected()) : NAN);
    (column++)->AddNumber(AsWritten(gain));
    (column++)->AddNumber(has_numbers ? AsWritten(chosen->reject_risk()) : NAN);
    (column++)->AddText(why);
    column->AddText(answer.error());
  }

  absl::Status MoveTo(common::v1::Table& message) {
    ASSIGN_OR_RETURN(const Table table, Table::Make("", std::move(columns_)));
    table.ToProto(message);
    return absl::OkStatus();
  }

 private:
  std::vector<Column> columns_ = {Column("row"),   Column("id"),       Column("route"), Column("next"),
                                  Column("basis"), Column("expected"), Column("gain"),  Column("reject_risk"),
                                  Column("why"),   Column("error")};
};

}  // namespace

absl::StatusOr<datasets::AnswerLog::Answers> Recommend(const Call& call, const RouteModel& model,
                                                       const v1::RecommendRoutesRequest& request,
                                                       v1::RecommendRoutesResponse& response) {
  std::vector<bool> closed(model.plant.names().size());
  for (const std::string& name : request.closed()) {
    const absl::StatusOr<int> aggregate = RequireAggregate(model.plant, Trimmed(name));
    if (!aggregate.ok()) return WithContext(aggregate.status(), "closed");
    closed[*aggregate] = true;
  }
  ASSIGN_OR_RETURN(const datasets::Frame frame,
                   datasets::Frame::OfCall(request.units(), request.table(), datasets::AlwaysInPercent));
  ASSIGN_OR_RETURN(const Adviser adviser, Adviser::Make(model, frame, closed));
  ASSIGN_OR_RETURN(const std::vector<AskedUnit> units, ReadAskedUnits(model, frame, adviser, request));
  if (units.size() > 20'000) return InvalidArgument("a call can have at most 20,000 units");
  datasets::AnswerLog::Answers log;
  std::optional<AnswerTable> table;
  if (request.as_table()) table.emplace();
  v1::Recommendation for_table;
  for (size_t u = 0; u < units.size(); ++u) {
    if (u % 256 == 255) RETURN_IF_ERROR(call.CheckWanted());
    const AskedUnit& asked = units[u];
    for_table.Clear();
    v1::Recommendation& answer = table ? for_table : *response.add_recommendations();
    answer.set_row(request.rows_before() + asked.row + 1);
    answer.set_id(asked.id);
    if (const absl::StatusOr<Plan> plan =
            asked.unit.ok() ? adviser.PlanFor(*asked.unit) : asked.unit.status();
        plan.ok()) {
      for (const int aggregate : plan->route) answer.add_route(model.plant.names()[aggregate]);
      for (const Decision& decision : plan->decisions) Explain(model, decision, *answer.add_decisions());
      if (asked.logged && !plan->decisions.empty())
        log.push_back(LogEntryOf(model, adviser, *asked.unit, answer));
    } else {
      answer.set_error(plan.status().message());
    }
    if (table) table->Add(answer);
  }
  if (table) RETURN_IF_ERROR(table->MoveTo(*response.mutable_table()));
  return log;
}

}  // namespace tundish::route
