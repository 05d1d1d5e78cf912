#include "services/route/column_roles.h"

#include <absl/strings/match.h>

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/non_inputs.h"
#include "services/route/results.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

using datasets::Frame;
using datasets::Series;

constexpr std::string_view kAsked = "as asked";

bool NamesAnOutcome(std::string_view name) {
  const std::string whole = Squeezed(name), words = absl::StrCat(" ", Folded(name), " ");
  const auto in = [](std::string_view text) {
    return [text](const char* part) { return absl::StrContains(text, part); };
  };
  return std::ranges::any_of(
             std::array{"reject",    "rework",     "scrapped",       "scrapqty",  "qtyscrap",
                        "isscrap",   "downgrade",  "price",          "cost",      "profit",
                        "revenue",   "efficiency", "outcome",        "leadtime",  "leaddays",
                        "workhours", "cycletime",  "throughputtime", "ausschuss", "nacharbeit"},
             in(whole)) ||
         std::ranges::any_of(std::array{" mrb ", " margin ", " result ", " duration ", " preis ", " kosten "},
                             in(words)) ||
         whole == "scrap";
}

v1::Timing TimingOf(const Series& series, std::span<const Unit> units) {
  int filled = 0, repeated = 0, changing = 0;
  for (const Unit& unit : units) {
    std::string first;
    int first_aggregate = 0;
    bool repeats = false, changes = false;
    for (size_t v = 1; v < unit.visits.size(); ++v) {
      for (const int row : unit.RowsOf(v)) {
        if (!IsFilled(series, row, false)) continue;
        if (first.empty()) first = series.Text(row), first_aggregate = unit.visits[v].aggregate;
        if (unit.visits[v].aggregate == first_aggregate) continue;
        repeats = true;
        changes = changes || series.Text(row) != first;
      }
    }
    filled += first.empty() ? 0 : 1;
    repeated += repeats ? 1 : 0;
    changing += changes ? 1 : 0;
  }
  return changing > 0.02 * filled ? v1::TIMING_BY_STEP
         : 2 * repeated > filled  ? v1::TIMING_UNIT
                                  : v1::TIMING_ONCE;
}

void ListValues(const Series& series, v1::RouteColumn& column) {
  constexpr size_t kMostListed = 12;
  std::map<std::string, int> counts;
  for (int row = 0; row < series.numbers.size() && counts.size() <= 4 * kMostListed; ++row)
    ++counts[series.Word(row)];
  if (counts.size() > 4 * kMostListed) return;
  counts.erase("");
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  for (const auto& [value, count] : std::span(ranked).first(std::min(ranked.size(), kMostListed)))
    column.add_values(Abbreviated(value, 200));
}

v1::RouteColumn Recognise(const Series& series, std::span<const Unit> log) {
  v1::RouteColumn column;
  const auto set = [&](v1::RouteColumnRole role, std::string_view reason) {
    column.set_role(role), column.set_reason(reason);
  };
  column.set_name(series.name);
  column.set_numeric(series.IsNumeric() || !series.ambiguity.ok());
  column.set_timing(log.empty() ? v1::TIMING_UNIT : TimingOf(series, log));
  ListValues(series, column);
  if (datasets::NamesAGroup(series.name)) {
    set(v1::ROUTE_COLUMN_ROLE_GROUP, "it names the heat or group");
  } else if (column.timing() == v1::TIMING_UNIT && NamesAnOutcome(series.name)) {
    // What a log reports at a step is known from then on, whatever it is called.
    set(v1::ROUTE_COLUMN_ROLE_OTHER_OUTCOME, "another outcome, by its name");
  } else if (const auto why =
                 datasets::WhyAnIdentifier(series.ambiguity.ok() ? series : Series{series.name})) {
    set(v1::ROUTE_COLUMN_ROLE_IDENTIFIER, *why);
  } else if (series.name.starts_with("column ")) {
    set(v1::ROUTE_COLUMN_ROLE_IGNORED, "it has no name");
  } else {
    set(v1::ROUTE_COLUMN_ROLE_INPUT, column.numeric() ? "a number" : "words that repeat");
  }
  return column;
}

}  // namespace

bool IsConfirmed(const v1::RouteColumn& column) { return column.reason() == kAsked; }

absl::Status AssignRoles(const Frame& frame, std::span<const Unit> units, v1::RouteCard& card) {
  const v1::RouteSettings& settings = card.settings();
  card.clear_columns();
  for (const Series& series : frame.columns())
    *card.add_columns() = Recognise(series, IsLog(settings) ? units : std::span<const Unit>());
  std::vector<bool> is_set(card.columns_size());
  // With `yields`, a column that has been named before keeps its role.
  const auto set = [&](std::string_view name, v1::RouteColumnRole role, std::string_view reason,
                       bool yields = false) -> absl::Status {
    if (name.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const int c, frame.Require(name));
    v1::RouteColumn& column = *card.mutable_columns(c);
    if (is_set[c] && (yields || (column.reason() == reason && column.role() == role)))
      return absl::OkStatus();
    if (is_set[c]) {
      return InvalidArgument("column ", Quoted(name), " cannot be both ",
                             IsConfirmed(column) ? EnumWord(column.role()) : column.reason(), " and ",
                             reason == kAsked ? "an input" : reason);
    }
    is_set[c] = true;
    column.set_role(role);
    column.set_reason(reason);
    return absl::OkStatus();
  };
  for (const auto& [name, reason] :
       {std::pair<std::string_view, std::string_view>{settings.route(), "the route"},
        {settings.unit(), kTheUnit},
        {settings.step(), kTheStep},
        {settings.time(), kTheTime}})
    RETURN_IF_ERROR(set(name, v1::ROUTE_COLUMN_ROLE_PATH, reason));
  for (const auto& [name, reason] : {std::pair{settings.maximise(), "the outcome"},
                                     {settings.minimise(), "the outcome"},
                                     {settings.good().column(), "the outcome"},
                                     {settings.price(), "the price"},
                                     {settings.cost(), "the cost"}})
    RETURN_IF_ERROR(set(name, v1::ROUTE_COLUMN_ROLE_OUTCOME, reason));
  RETURN_IF_ERROR(
      set(RejectMark(frame, settings).column(), v1::ROUTE_COLUMN_ROLE_OUTCOME, "the mark of a reject", true));
  RETURN_IF_ERROR(set(settings.group(), v1::ROUTE_COLUMN_ROLE_GROUP, "the group", true));
  for (const std::string& name : settings.ignore())
    RETURN_IF_ERROR(set(name, v1::ROUTE_COLUMN_ROLE_IGNORED, kAsked, true));
  for (const std::string& name : settings.inputs())
    RETURN_IF_ERROR(set(name, v1::ROUTE_COLUMN_ROLE_INPUT, kAsked));
  for (int c = 0; c < card.columns_size(); ++c) {
    if (card.columns(c).role() != v1::ROUTE_COLUMN_ROLE_INPUT) {
      card.mutable_columns(c)->clear_timing();
    } else {
      RETURN_IF_ERROR(frame.columns()[c].ambiguity);
    }
  }
  return absl::OkStatus();
}

}  // namespace tundish::route
