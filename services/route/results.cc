#include "services/route/results.h"

#include <absl/strings/numbers.h>

#include <ranges>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/numbers.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

using datasets::Frame;
using datasets::Series;

// The rows that a unit's value in that column comes from.
std::vector<int> FilledRows(const Series& series, const Unit& unit, bool words = false) {
  for (const int row : std::views::reverse(unit.summaries)) {
    if (IsFilled(series, row, words)) return {row};
  }
  std::vector<int> rows;
  std::ranges::copy_if(unit.rows, std::back_inserter(rows),
                       [&](int row) { return IsFilled(series, row, words); });
  return rows;
}

// A value that is repeated on each row, or a running total, is not to be summed.
bool LooksSummed(const Series& series, std::span<const Unit> units) {
  int several = 0, never_falling = 0;
  for (const Unit& unit : units) {
    const std::vector<double> values = learning::Take(series.numbers, FilledRows(series, unit));
    if (std::ranges::count_if(values, [](double value) { return value != 0; }) < 2) continue;
    ++several;
    never_falling += std::ranges::is_sorted(values) ? 1 : 0;
  }
  return never_falling < 0.99 * several;
}

// A column's total for each unit, and the last row that it comes from.
struct Totals {
  std::vector<double> values;
  std::vector<int> rows;
  bool summed = false;
};

class Reader {
 public:
  Reader(const Frame& frame, std::span<const Unit> units, int first_lenient_row, v1::RouteCard& card)
      : frame_(frame),
        units_(units),
        first_lenient_row_(first_lenient_row),
        card_(card),
        settings_(card.settings()) {}

  absl::StatusOr<std::vector<bool>> Marked(const v1::ColumnValue& mark) const {
    ASSIGN_OR_RETURN(const Series* series, Column(mark.column()));
    std::vector<bool> marked;
    for (const Unit& unit : units_) {
      marked.push_back(std::ranges::any_of(FilledRows(*series, unit, true),
                                           [&](int row) { return Matches(*series, row, mark.value()); }));
    }
    return marked;
  }

  absl::StatusOr<std::vector<double>> Amounts() {
    const std::string& column = settings_.maximise().empty() ? settings_.minimise() : settings_.maximise();
    ASSIGN_OR_RETURN(Totals totals, Total(column, settings_.total()));
    card_.set_outcome(column);
    card_.set_outcome_in_words(
        absl::StrCat(InWords(column, totals), SignOf(settings_) > 0 ? "; more" : "; less", " is better"));
    return std::move(totals.values);
  }

  absl::StatusOr<std::vector<double>> Goodness() {
    const v1::ColumnValue& good = settings_.good();
    ASSIGN_OR_RETURN(const Series* series, Column(good.column()));
    const bool words = !series->IsNumeric() || MeansMissing(good.value());
    std::vector<double> last, each;
    int earlier_balance = 0;
    for (const Unit& unit : units_) {
      const std::vector<int> rows = FilledRows(*series, unit, words);
      const int matching =
          std::ranges::count_if(rows, [&](int row) { return Matches(*series, row, good.value()); });
      last.push_back(rows.empty() ? NAN : Matches(*series, rows.back(), good.value()));
      each.push_back(rows.empty() ? NAN : matching == rows.size());
      if (!rows.empty()) earlier_balance += 2 * (matching - last.back()) - (rows.size() - 1.0);
    }
    // Where earlier steps are mostly good too, the column reports on each step.
    const bool on_each =
        settings_.total() == v1::TOTAL_UNSPECIFIED ? earlier_balance > 0 : settings_.total() == v1::TOTAL_SUM;
    card_.set_outcome("share good");
    card_.set_outcome_in_words(absl::StrCat("the share of units whose ", Quoted(good.column()), " is ",
                                            Quoted(good.value()),
                                            !IsLog(settings_) ? ""
                                            : on_each         ? " at every step"
                                                              : " in the end"));
    return on_each ? each : last;
  }

  // `marked` may be empty.
  absl::StatusOr<std::vector<double>> Efficiencies(const std::vector<bool>& marked) {
    ASSIGN_OR_RETURN(const Totals prices, Total(settings_.price(), v1::TOTAL_LAST));
    ASSIGN_OR_RETURN(const Totals costs, Total(settings_.cost(), settings_.total()));
    std::vector<double> efficiencies(units_.size(), NAN);
    std::vector<int> unpriced;
    for (size_t u = 0; u < units_.size(); ++u) {
      const double price = prices.values[u], cost = costs.values[u];
      if (cost <= 0 && !std::isnan(price)) {
        RETURN_IF_ERROR(Fault(costs.rows[u], settings_.cost(), CheckCost(cost).message()));
      } else if (std::isnan(price) && !marked.empty() && marked[u]) {
        efficiencies[u] = -1;
      } else {
        efficiencies[u] = (price - cost) / cost;
        if (std::isnan(price) && !std::isnan(cost) && costs.rows[u] < first_lenient_row_)
          unpriced.push_back(costs.rows[u]);
      }
    }
    // Leaving scrap out would flatter the route that makes it. In a log, such units are still on their way.
    if (!IsLog(settings_) && marked.empty() && unpriced.size() >= 5 && 50 * unpriced.size() > units_.size()) {
      return InvalidArgument(
          frame_.Where(unpriced[0]), " is one of ", unpriced.size(),
          " units with a cost but no price. If they were scrapped, give them the price 0 or mark "
          "them with --reject COL=VALUE; if they are not sold yet, leave their cost empty too");
    }
    card_.set_outcome("efficiency");
    card_.set_outcome_in_words(absl::StrCat("(price − cost) / cost, from ",
                                            InWords(settings_.price(), prices), " and ",
                                            InWords(settings_.cost(), costs)));
    return efficiencies;
  }

 private:
  absl::StatusOr<const Series*> Column(std::string_view name) const {
    ASSIGN_OR_RETURN(const int place, frame_.Require(name));
    return &frame_.columns()[place];
  }

  absl::Status Fault(int row, std::string_view column, std::string_view what) const {
    return row >= first_lenient_row_
               ? absl::OkStatus()
               : InvalidArgument(frame_.Where(row), ", column ", Quoted(column), ": ", what);
  }

  absl::StatusOr<Totals> Total(std::string_view column, v1::Total total) const {
    ASSIGN_OR_RETURN(const Series* series, Column(column));
    RETURN_IF_ERROR(series->ambiguity);
    if (!series->IsNumeric())
      return InvalidArgument(
          "column ", Quoted(column),
          " must hold numbers, but many of its cells are words; for words, use --good COL=VALUE");
    Totals totals{.summed = IsLog(settings_) && (total == v1::TOTAL_UNSPECIFIED ? LooksSummed(*series, units_)
                                                                                : total == v1::TOTAL_SUM)};
    for (const Unit& unit : units_) {
      const std::vector<int> rows = FilledRows(*series, unit);
      double value = NAN;
      for (size_t i = 0; i < rows.size(); ++i) {
        const double cell = series->numbers[rows[i]];
        // Logs often write 0 for the steps that have nothing to say.
        value = i == 0                                        ? cell
                : totals.summed                               ? value + cell
                : cell == 0 && total == v1::TOTAL_UNSPECIFIED ? value
                                                              : cell;
      }
      // Models work in single precision, and square it.
      totals.values.push_back(std::abs(value) < 1e15 ? value : NAN);
      totals.rows.push_back(rows.empty() ? unit.rows.back() : rows.back());
    }
    return totals;
  }

  std::string InWords(std::string_view column, const Totals& totals) const {
    return absl::StrCat(!IsLog(settings_) ? ""
                        : totals.summed   ? "the sum of a unit's "
                                          : "a unit's last ",
                        Quoted(column));
  }

  const Frame& frame_;
  const std::span<const Unit> units_;
  const int first_lenient_row_;
  v1::RouteCard& card_;
  const v1::RouteSettings& settings_;
};

}  // namespace

bool Matches(const Series& series, int row, std::string_view value) {
  double number = 0;
  if (!std::isnan(series.numbers[row]) && absl::SimpleAtod(value, &number))
    return series.numbers[row] == number;
  const std::string cell = series.Word(row);
  return cell == value || (!cell.empty() && NameKey(cell) == NameKey(value));
}

absl::Status CheckCost(double cost) {
  return cost > 0 ? absl::OkStatus()
                  : InvalidArgument("the cost is ", cost, ", and an efficiency needs one above 0");
}

v1::ColumnValue RejectMark(const Frame& frame, const v1::RouteSettings& settings) {
  if (!settings.reject().column().empty() || !settings.good().column().empty()) return settings.reject();
  for (const char* name :
       {"scrapped", "rejected", "scrap", "reject", "is scrap", "is scrapped", "is rejected"}) {
    const std::optional<int> column = frame.Find(name);
    Names values;
    for (int row = 0; column && row < frame.rows() && values.size() < 4; ++row)
      values.Add(frame.columns()[*column].Text(row));
    for (const auto& [yes, no] : {std::pair{"yes", "no"}, {"1", "0"}, {"true", "false"}, {"y", "n"}}) {
      const int others =
          (values.Find(no) == Names::kNone ? 0 : 1) + (values.Find("") == Names::kNone ? 0 : 1);
      if (values.Find(yes) == Names::kNone || values.size() != 1 + others) continue;
      v1::ColumnValue mark;
      mark.set_column(frame.columns()[*column].name);
      mark.set_value(yes);
      return mark;
    }
  }
  return {};
}

absl::StatusOr<Results> ReadResults(const Frame& frame, std::span<const Unit> units,
                                    const std::vector<bool>& scrapped, int first_lenient_row,
                                    v1::RouteCard& card) {
  const v1::RouteSettings& settings = card.settings();
  Reader reader(frame, units, first_lenient_row, card);
  Results results;
  if (const v1::ColumnValue mark = RejectMark(frame, settings); !mark.column().empty()) {
    ASSIGN_OR_RETURN(results.marked, reader.Marked(mark));
    card.set_reject_in_words(
        absl::StrCat("a unit whose ", Quoted(mark.column()), " is ", Quoted(mark.value())));
  } else if (settings.good().column().empty() && std::ranges::count(scrapped, true) > 0) {
    results.marked = scrapped;
    card.set_reject_in_words("a unit that ends as scrap");
  }
  std::vector<bool> lost = results.marked.empty() ? scrapped : results.marked;
  for (size_t u = 0; u < scrapped.size(); ++u) lost[u] = lost[u] || scrapped[u];
  ASSIGN_OR_RETURN(results.outcomes, !settings.price().empty()          ? reader.Efficiencies(lost)
                                     : settings.good().column().empty() ? reader.Amounts()
                                                                        : reader.Goodness());
  // A reject that has no outcome of its own counts as the worst.
  double worst = NAN;
  for (const double outcome : results.outcomes) worst = std::fmin(worst, SignOf(settings) * outcome);
  for (size_t u = 0; u < lost.size() && settings.price().empty(); ++u) {
    if (lost[u] && std::isnan(results.outcomes[u]))
      results.outcomes[u] = settings.good().column().empty() ? SignOf(settings) * worst : 0;
  }
  return results;
}

}  // namespace tundish::route
