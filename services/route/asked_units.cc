#include "services/route/asked_units.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/times.h"
#include "services/route/column_roles.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

using datasets::Frame;
using datasets::Series;

// A cell names an aggregate, or a path of them.
absl::Status AddSteps(const Plant& plant, std::string_view cell, int row, Unit& unit) {
  std::vector<std::string_view> names = {cell};
  if (plant.names().Find(cell) == Names::kNone) names = absl::StrSplit(cell, '>');
  for (const std::string_view name : names) {
    ASSIGN_OR_RETURN(const int aggregate, RequireAggregate(plant, Trimmed(name)));
    if (const std::string objection = plant.Objection(unit.visits.back().aggregate, aggregate);
        !objection.empty())
      return InvalidArgument(objection);
    unit.AddStep(aggregate, row);
  }
  return absl::OkStatus();
}

// `steps` may be null, and `times` empty.
absl::StatusOr<Unit> UnitOf(const Plant& plant, const Frame& frame, std::span<const int> rows,
                            const Series* steps, std::span<const double> times, std::string_view at) {
  Unit unit;
  for (const int row : rows) {
    if (rows.size() > 1 && !times.empty() && std::isnan(times[row]))
      return InvalidArgument(frame.Where(row),
                             ": the path is broken: this step has no time that can be read");
    const std::string cell = steps == nullptr ? "" : steps->Word(row);
    if (cell.empty() && at.empty()) {
      unit.AddStep(unit.visits.size() == 1 ? 0 : Names::kNone, row);
    } else if (const absl::Status added = AddSteps(plant, cell.empty() ? at : cell, row, unit); !added.ok()) {
      return WithContext(added, frame.Where(row));
    }
  }
  if (unit.visits.back().aggregate > 0 || rows.size() == 1) return unit;
  return InvalidArgument(frame.Where(rows.back()),
                         ": the path is broken: its latest step names no aggregate");
}

}  // namespace

absl::StatusOr<int> RequireAggregate(const Plant& plant, std::string_view name) {
  if (const int aggregate = plant.names().Find(name); aggregate != Names::kNone) return aggregate;
  const std::vector<std::string>& all = plant.names().all();
  return InvalidArgument("the plant has no aggregate ", Quoted(name),
                         "; there are: ", ListChoices({all.begin() + 1, all.end()}));
}

absl::StatusOr<std::vector<AskedUnit>> ReadAskedUnits(const RouteModel& model, const Frame& frame,
                                                      const Adviser& adviser,
                                                      const v1::RecommendRoutesRequest& request) {
  const bool is_log = IsLog(model.card.settings());
  if (!is_log && !request.at().empty())
    return InvalidArgument("this model has one fork, so there is no place to give with --at");
  if (is_log && request.rows_before() != 0)
    return InvalidArgument(
        "a log must come in one call, so that no unit is cut in two; send fewer units at a time");
  const auto column_for = [&](std::string_view reason) -> const Series* {
    const auto found = std::ranges::find(model.card.columns(), reason, &v1::RouteColumn::reason);
    return is_log && found != model.card.columns().end()
               ? adviser.SeriesOf(found - model.card.columns().begin())
               : nullptr;
  };
  const Series* units = column_for(kTheUnit);
  ASSIGN_OR_RETURN(const int id_column,
                   request.id_column().empty() ? -1 : frame.Require(request.id_column()));
  std::vector<std::string> ids(frame.rows());
  for (int row = 0; row < frame.rows(); ++row) {
    ids[row] = id_column >= 0            ? frame.columns()[id_column].Text(row)
               : request.units().empty() ? ""
                                         : std::string(Trimmed(request.units(row).id()));
  }
  std::vector<std::string> keys = is_log ? ids : std::vector<std::string>(frame.rows());
  for (int row = 0; units != nullptr && row < frame.rows(); ++row) {
    if (std::string own = units->Text(row); !own.empty()) keys[row] = std::move(own);
  }
  datasets::Times times;
  if (const Series* cells = column_for(kTheTime); cells != nullptr && frame.rows() > 1) {
    ASSIGN_OR_RETURN(times, datasets::ReadTimes(*cells));
    if (std::ranges::all_of(frame.AllRows(), [&](int row) { return cells->Text(row).empty(); }))
      times.values.clear();
  }
  const Series* steps = column_for(kTheStep);
  std::vector<AskedUnit> asked;
  for (const std::vector<int>& rows : RowsByUnit(keys, times.values)) {
    const int last = rows.back();
    asked.push_back({ids[last].empty() ? keys[last] : ids[last], !ids[last].empty(), last,
                     UnitOf(model.plant, frame, rows, steps, times.values, request.at())});
  }
  return asked;
}

}  // namespace tundish::route
