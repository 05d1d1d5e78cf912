#include "services/route/adviser.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/route/settings.h"

namespace tundish::route {

using datasets::Series;

absl::StatusOr<Adviser> Adviser::Make(const RouteModel& model, const datasets::Frame& frame,
                                      const std::vector<bool>& closed) {
  Adviser adviser(model, frame);
  adviser.blocked_ = model.plant.Blocked(closed);
  const auto& columns = model.card.columns();
  adviser.series_.resize(columns.size());
  for (const Series& series : frame.columns()) {
    const auto exact = std::ranges::find(columns, series.name, &v1::RouteColumn::name);
    (exact == columns.end() ? adviser.others_[Squeezed(series.name)]
                            : adviser.series_[exact - columns.begin()]) = &series;
  }
  std::vector<std::string> lacking;
  for (int c = 0; c < columns.size(); ++c) {
    const Series*& series = adviser.series_[c];
    if (series == nullptr && !adviser.others_.empty()) {
      if (const auto loose = adviser.others_.find(Squeezed(columns[c].name()));
          loose != adviser.others_.end())
        series = loose->second;
    }
    if (columns[c].role() != v1::ROUTE_COLUMN_ROLE_INPUT) continue;
    if (series == nullptr) lacking.push_back(columns[c].name());
    if (series != nullptr && columns[c].numeric()) RETURN_IF_ERROR(series->ambiguity);
  }
  // A log's columns may belong to steps that are still ahead.
  if (lacking.empty() || IsLog(model.card.settings())) return adviser;
  return InvalidArgument(frame.source().empty() ? "the request" : frame.source(), " lacks ",
                         Counted(lacking.size(), "column"), " that the model needs: ", ListChoices(lacking),
                         ". If a value is not known, give the column and leave it empty");
}

std::pair<int, const Series*> Adviser::CellOf(const RouteModel::Fork& fork, int input,
                                              const Unit& unit) const {
  const auto [column, aggregate] = fork.sources[input];
  InputSource source{series_[column], !model_.card.columns(column).numeric(), aggregate};
  if (aggregate != Names::kNone && !others_.empty()) {
    // A single row can give each step's value in a column of its own.
    const auto own = others_.find(Squeezed(model_.card.forks(fork.index).inputs(input).name()));
    if (own != others_.end()) source = {own->second, source.words};
  }
  return {source.RowAt(unit, unit.visits.size() - 1), source.series};
}

absl::Status Adviser::Encode(const Unit& unit, const std::string& path, bool is_there,
                             Decision& decision) const {
  const RouteModel::Fork& fork = *decision.fork;
  const auto& inputs = model_.card.forks(fork.index).inputs();
  float* const x = (decision.x = Matrix::Zero(1, fork.encoder.width())).data();
  for (int i = 0; i < inputs.size(); ++i) {
    const v1::ForkInput& input = inputs[i];
    const bool is_path = fork.sources[i].column < 0;
    if (is_path && fork.encoder.PutWord(i, path, x)) continue;
    const auto [row, series] = is_path ? std::pair<int, const Series*>(-1, nullptr) : CellOf(fork, i, unit);
    if (row < 0) {
      const auto lacks_it = [&](int own) {
        return series == nullptr || (!series->absent.empty() && series->absent[own]);
      };
      // One that the history often lacks may belong to another path.
      const bool is_needed =
          is_there && !is_path &&
          (!IsLog(model_.card.settings()) || 20 * input.missing() < model_.card.forks(fork.index).units());
      if (is_needed && std::ranges::all_of(unit.rows, lacks_it)) {
        return InvalidArgument(
            frame_.Where(unit.rows.back()), " lacks ", Quoted(input.column()),
            ", which the model needs. If a value is not known, give the column and leave it empty");
      }
      fork.encoder.PutTypical(i, x);
      decision.assumed.push_back(i);
    } else if (!input.levels().empty()) {
      if (!fork.encoder.PutWord(i, series->Word(row), x))
        decision.strangeness =
            absl::StrCat("no unit in the history has ", input.name(), " ", Quoted(series->Word(row)));
    } else if (series->IsWord(row)) {
      return InvalidArgument(frame_.Where(row), ", column ", Quoted(series->name), ": ",
                             Quoted(series->texts[row]), " is not a number");
    } else if (!fork.encoder.PutNumber(i, series->numbers[row], x)) {
      decision.strangeness =
          absl::StrFormat("%s is %g, and the history speaks for %.4g to %.4g", input.name(),
                          series->numbers[row], input.lowest(), input.highest());
    }
  }
  if (is_there && !inputs.empty() && decision.assumed.size() == inputs.size())
    decision.strangeness = "none of its inputs is known";
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Decision>> Adviser::Decide(const Unit& unit, const std::vector<bool>& barred,
                                                        bool is_there) const {
  const int here = unit.visits.back().aggregate;
  if (model_.forks_at[here].empty()) return std::nullopt;
  // A single row can name the choices that came before it.
  const auto given = is_there ? others_.find("path") : others_.end();
  std::string path = given == others_.end() ? "" : given->second->Text(unit.rows.back());
  if (path.empty()) path = model_.plant.PathOf(unit.visits);
  Decision decision{.fork = model_.ForkAt(here, path)};
  for (size_t route = 0; route < decision.fork->routes.size(); ++route)
    decision.open |= barred[decision.fork->routes[route]] ? 0 : 1U << route;
  if (decision.open == 0) return std::nullopt;
  RETURN_IF_ERROR(Encode(unit, path, is_there, decision));
  decision.advice = decision.fork->model.Advise(decision.x, decision.open, !decision.strangeness.empty());
  return decision;
}

bool Adviser::IsBackAtALaterStage(const Unit& unit) const {
  const int here = unit.visits.back().aggregate;
  if (model_.plant.OnReturn(here) == Names::kNone) return false;
  const std::vector<bool> is_first = model_.plant.FirstDepartures(unit);
  for (size_t v = 0; v < is_first.size(); ++v) {
    if (is_first[v] && unit.visits[v].aggregate == here) return true;
  }
  return false;
}

absl::StatusOr<Plan> Adviser::PlanFor(Unit unit) const {
  const Plant& plant = model_.plant;
  Plan plan;
  // A plan passes an aggregate once, or twice if it serves two stages.
  std::vector<bool> barred = blocked_, passed(barred.size());
  for (int here = unit.visits.back().aggregate;; here = plan.route.back()) {
    barred[here] = blocked_[here] || passed[here] || plant.OnReturn(here) == Names::kNone;
    passed[here] = true;
    const bool is_back = IsBackAtALaterStage(unit);
    const std::span<const Plant::Arc> onward =
        is_back ? std::span(plant.Find(here, plant.OnReturn(here)), 1) : plant.Onward(here);
    int going_on = 0;
    for (const Plant::Arc& arc : onward) going_on += barred[arc.to] ? 0 : arc.units;
    if (plant.aggregate(here).terminal() && plant.aggregate(here).ending_units() >= going_on) return plan;
    if (going_on == 0 && plan.route.empty() && !onward.empty())
      return FailedPrecondition(frame_.Where(unit.rows.back()), ": every route from ",
                                Quoted(plant.names()[here]), " is closed");
    if (going_on == 0) return plan;
    ASSIGN_OR_RETURN(std::optional<Decision> decision,
                     is_back ? std::optional<Decision>() : Decide(unit, barred, plan.route.empty()));
    plan.route.push_back(
        decision ? decision->next()
                 : std::ranges::find_if(onward, [&](const Plant::Arc& arc) { return !barred[arc.to]; })->to);
    if (decision) plan.decisions.push_back(*std::move(decision));
    unit.visits.push_back({plan.route.back(), unit.visits.back().end});
  }
}

}  // namespace tundish::route
