#include "services/route/history.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/non_inputs.h"
#include "services/route/column_roles.h"
#include "services/route/discovery.h"
#include "services/route/fork_inputs.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

using datasets::Frame;

// All units, finished or not.
struct Reading {
  Names aggregates;
  std::vector<Unit> units;
  std::vector<bool> scrapped;
  Results results;
};

absl::StatusOr<Reading> ReadRows(const Frame& frame, int first_lenient_row, v1::RouteCard& card) {
  const v1::RouteSettings& settings = card.settings();
  Reading rows;
  rows.aggregates.Add(kStart);
  for (const v1::PlantArc& arc : settings.plant()) {
    if (arc.from().empty() || arc.to().empty())
      return InvalidArgument("each arc of the plant needs both its ends");
    rows.aggregates.Add(arc.from());
    if (rows.aggregates.Add(arc.to()) > kMaxAggregates)
      return InvalidArgument("a plant can have at most 1,000 aggregates");
  }
  ASSIGN_OR_RETURN(rows.units, ReadUnits(frame, rows.aggregates, card));
  RETURN_IF_ERROR(CheckPaths(frame, rows.units, rows.aggregates, settings));
  if (IsLog(settings)) {
    const std::optional<int> prices = settings.price().empty() ? std::nullopt : frame.Find(settings.price());
    rows.scrapped = EndedAsScrap(rows.units, rows.aggregates, prices ? &frame.columns()[*prices] : nullptr);
  }
  ASSIGN_OR_RETURN(rows.results, ReadResults(frame, rows.units, rows.scrapped, first_lenient_row, card));
  return rows;
}

absl::Status CheckMark(const Frame& frame, const v1::ColumnValue& mark, const v1::RouteCard& card) {
  if (mark.column().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const int c, frame.Require(mark.column()));
  if (std::ranges::any_of(frame.AllRows(),
                          [&](int row) { return Matches(frame.columns()[c], row, mark.value()); }))
    return absl::OkStatus();
  const auto& values = card.columns(c).values();
  return InvalidArgument("column ", Quoted(mark.column()), " never has the value ", Quoted(mark.value()),
                         values.empty() ? "" : "; it has: ", ListChoices({values.begin(), values.end()}));
}

void ReportUnreadCells(const Frame& frame, v1::RouteCard& card) {
  for (int c = 0; c < card.columns_size(); ++c) {
    const v1::RouteColumn& column = card.columns(c);
    if (column.role() != v1::ROUTE_COLUMN_ROLE_INPUT || !column.numeric()) continue;
    const std::string reason =
        absl::StrCat("its ", Quoted(column.name()), " is not a number, and counts as missing");
    for (int row = 0; row < frame.rows(); ++row) {
      if (frame.columns()[c].IsWord(row)) Skip(frame, row, reason, card);
    }
  }
}

bool HasGap(const Unit& unit) { return std::ranges::count(unit.visits, Names::kNone, &Visit::aggregate) > 0; }

// Routes that went unrecorded because of how their units ended bias what is learnt from the others.
std::string CautionAboutGaps(const Reading& rows) {
  std::vector<double> gaps;
  std::array<double, 2> counts = {}, sums = {};
  for (size_t u = 0; u < rows.units.size(); ++u) {
    const int gap = gaps.emplace_back(HasGap(rows.units[u]));
    if (!std::isnan(rows.results.outcomes[u])) ++counts[gap], sums[gap] += rows.results.outcomes[u];
  }
  // Three standard errors.
  if (std::abs(datasets::Correlation(gaps, rows.results.outcomes)) * std::sqrt(counts[0] + counts[1]) < 3)
    return "";
  return absl::StrFormat(
      "%.0f units whose route is not wholly recorded have a mean outcome of %.3g, and the others of %.3g. "
      "If some routes lose more of their records than others, the comparison of routes is biased.",
      counts[1], sums[1] / counts[1], sums[0] / counts[0]);
}

// It may be a real loss, so it stays.
std::string CautionAboutAStray(const Frame& frame, const History& history) {
  const auto outcomes = Eigen::ArrayXd::Map(history.outcomes.data(), history.outcomes.size());
  const Eigen::ArrayXd squares = (outcomes - outcomes.mean()).square();
  int stray = 0;
  if (2 * squares.maxCoeff(&stray) < squares.sum()) return "";
  return absl::StrFormat(
      "The unit of %s has the outcome %g, which is most of all their variance and can hide any gain. Is it "
      "mistyped?",
      frame.Where(history.units[stray].rows.back()), outcomes[stray]);
}

std::vector<int> GroupsOf(const Frame& frame, std::span<const Unit> units, const v1::RouteCard& card) {
  const int recognised =
      std::ranges::find(card.columns(), v1::ROUTE_COLUMN_ROLE_GROUP, &v1::RouteColumn::role) -
      card.columns().begin();
  const int column = card.settings().group().empty() ? recognised : *frame.Find(card.settings().group());
  const InputSource source{column < card.columns_size() ? &frame.columns()[column] : nullptr};
  absl::flat_hash_map<std::string, int> numbers;
  std::vector<int> groups;
  int count = 0;
  for (const Unit& unit : units) {
    const int row = source.RowAt(unit, unit.visits.size() - 1);
    groups.push_back(row < 0 ? count : numbers.try_emplace(source.series->Text(row), count).first->second);
    count += groups.back() == count ? 1 : 0;
  }
  return groups;
}

}  // namespace

absl::StatusOr<History> History::Read(const Frame& frame, const v1::RouteSettings& settings,
                                      int first_lenient_row) {
  if (frame.rows() == 0) return InvalidArgument(frame.source(), " has no rows below its header");
  History history;
  v1::RouteCard& card = history.card;
  *card.mutable_settings() = settings;
  ASSIGN_OR_RETURN(Reading rows, ReadRows(frame, first_lenient_row, card));
  RETURN_IF_ERROR(AssignRoles(frame, rows.units, card));
  RETURN_IF_ERROR(CheckMark(frame, settings.good(), card));
  RETURN_IF_ERROR(CheckMark(frame, settings.reject(), card));
  ReportUnreadCells(frame, card);
  std::vector<int> finished;
  for (int u = 0; u < rows.units.size(); ++u) {
    if (!IsLog(settings) && HasGap(rows.units[u])) continue;
    std::isnan(rows.results.outcomes[u])
        ? Skip(frame, rows.units[u].rows.back(), "its unit has no outcome", card)
        : finished.push_back(u);
  }

  if (finished.empty()) return FailedPrecondition("no unit has both a route and an outcome");
  history.outcomes = learning::Take(rows.results.outcomes, finished);
  if (std::ranges::min(history.outcomes) == std::ranges::max(history.outcomes))
    return FailedPrecondition("all units have the same outcome, so no route can be better than another");

  std::string about_gaps = CautionAboutGaps(rows);
  const Grades grades = Grade(rows.results, card);
  history.grades = {learning::Take(grades.classes, finished), learning::Take(grades.rejected, finished)};
  ASSIGN_OR_RETURN(*card.mutable_plant(), DiscoverPlant(rows.units, rows.aggregates, rows.results.outcomes,
                                                        grades.rejected, rows.scrapped, settings));
  ASSIGN_OR_RETURN(history.plant, Plant::Make(card.plant()));
  for (const int u : finished) history.units.push_back(std::move(rows.units[u]));
  history.cautions = {std::move(about_gaps), CautionAboutAStray(frame, history)};
  std::erase(history.cautions, "");
  history.groups = GroupsOf(frame, history.units, card);
  card.set_rows_read(frame.rows());
  card.set_units_read(rows.units.size());
  card.set_units_used(finished.size());
  return history;
}

absl::Status CheckRows(const Frame& frame, const v1::RouteSettings& settings) {
  v1::RouteCard card;
  *card.mutable_settings() = settings;
  return ReadRows(frame, INT32_MAX, card).status();
}

}  // namespace tundish::route
