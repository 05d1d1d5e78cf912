#include "services/property/cleaning.h"

#include <algorithm>
#include <numeric>

#include "common/table/totals.h"
#include "services/property/column_roles.h"
#include "services/property/heats.h"

namespace tundish::property {
namespace {

using datasets::Frame;
using datasets::Series;

// Squares of larger numbers overflow a float. No plant measures any.
constexpr double kLargest = 1e15;

class Cleaner {
 public:
  Cleaner(const Frame& frame, v1::PropertyCard& card) : frame_(frame), card_(card) {}

  Cleaned Run() && {
    for (int c = 0; c < card_.columns_size(); ++c) {
      const v1::ColumnRole role = card_.columns(c).role();
      if (role == v1::COLUMN_ROLE_TARGET) CleanTarget(c);
      if (IsInput(role)) inputs_.push_back(c);
      if (IsInput(role) && !HoldsWords(role)) CleanInput(c);
    }
    const std::vector<int> totals = RowsWhere([&](int row) { return IsTotal(row); });
    Report("rows of totals or averages were left out", -1, totals);
    std::vector<int> everything = inputs_;
    for (const auto& [c, values] : cleaned_.targets) everything.push_back(c);
    const std::vector<int> twins = FirstTwins(frame_, everything);
    const std::vector<int> repeats = RowsWhere([&](int row) { return twins[row] != row && HasResult(row); });
    Report("rows that repeat an earlier one in every input and result were left out", -1, repeats);
    for (auto& [c, values] : cleaned_.targets) {
      for (const auto* rows : {&repeats, &totals}) {
        for (const int row : *rows) values[row] = NAN;
      }
    }
    SettleConflicts();
    cleaned_.rows = RowsWhere([&](int row) { return HasResult(row); });
    return std::move(cleaned_);
  }

 private:
  template <typename Test>
  std::vector<int> RowsWhere(Test test) const {
    std::vector<int> rows;
    for (int row = 0; row < frame_.rows(); ++row) {
      if (test(row)) rows.push_back(row);
    }
    return rows;
  }

  bool IsTotal(int row) const {
    const auto columns = std::span(frame_.columns()).first(std::min<size_t>(frame_.columns().size(), 3));
    const auto first = std::ranges::find_if(columns, [&](const Series& series) {
      return series.IsWord(row) || !std::isnan(series.numbers[row]);
    });
    return first != columns.end() && first->IsWord(row) && NamesTotalOrAverage(first->texts[row]);
  }

  bool HasResult(int row) const {
    return std::ranges::any_of(cleaned_.targets,
                               [&](const auto& target) { return !std::isnan(target.second[row]); });
  }

  void Report(std::string_view what, int column, const std::vector<int>& rows) {
    if (rows.empty()) return;
    v1::CleaningStep& step = *card_.add_cleaning();
    step.set_what(what);
    if (column >= 0) step.set_column(card_.columns(column).name());
    step.set_count(rows.size());
    for (const int row : std::span(rows).first(std::min<size_t>(rows.size(), 20)))
      step.add_examples(frame_.Where(row));
  }

  // True if values of 0 or less are few, and far from all the others: they are not the low end of a scale.
  static bool ZeroIsImpossible(const std::vector<double>& numbers, double most_share, double least_gap) {
    std::vector<double> positive;
    std::ranges::copy_if(numbers, std::back_inserter(positive), [](double number) { return number > 0; });
    if (positive.empty() || std::ranges::count_if(numbers, [](double number) { return number <= 0; }) >
                                most_share * positive.size())
      return false;
    const auto quantile = [&](double share) {
      std::ranges::nth_element(positive, positive.begin() + share * positive.size());
      return positive[share * positive.size()];
    };
    const double low = quantile(0.02);
    return low > least_gap * quantile(0.5);
  }

  void CleanTarget(int c) {
    const Series& series = frame_.columns()[c];
    std::vector<double>& values = cleaned_.targets[c] = series.numbers;
    Report("results that are empty or not a number were left out", c,
           RowsWhere([&](int row) { return !(std::abs(values[row]) < kLargest); }));
    const bool positive = ZeroIsImpossible(values, 1, 0.02);
    if (positive)
      Report("results of 0 or less were left out", c, RowsWhere([&](int row) { return values[row] <= 0; }));
    card_.mutable_columns(c)->set_zero_is_missing(positive);
    for (double& value : values) value = InputValue(card_.columns(c), value);
  }

  void CleanInput(int c) {
    const Series& series = frame_.columns()[c];
    v1::ColumnReport& column = *card_.mutable_columns(c);
    Report("cells that are not a number were taken as missing", c, RowsWhere([&](int row) {
             return series.IsWord(row) || std::abs(series.numbers[row]) >= kLargest;
           }));
    // A column of two values is a switch, whose 0 means something.
    const auto first = std::ranges::find_if(series.numbers, [](double number) { return number > 0; });
    const bool varies = std::any_of(first, series.numbers.end(),
                                    [&](double number) { return number > 0 && number != *first; });
    const bool counts = std::ranges::none_of(
        series.numbers, [](double number) { return number > 20 || number - std::trunc(number) > 0; });
    column.set_zero_is_missing(column.role() == v1::COLUMN_ROLE_PROCESS && varies && !counts &&
                               ZeroIsImpossible(series.numbers, 0.1, 0.25));
    Report(column.role() == v1::COLUMN_ROLE_ELEMENT ? "impossible contents were taken as missing"
                                                    : "readings of 0 or less were taken as missing",
           c, RowsWhere([&](int row) {
             return std::abs(series.numbers[row]) < kLargest &&
                    std::isnan(InputValue(column, series.numbers[row]));
           }));
  }

  // Among three or more like rows the odd one out is wrong. Of two, nothing says which.
  void SettleConflicts() {
    const std::vector<int> twins = FirstTwins(frame_, inputs_);
    std::map<int, std::vector<int>> families;
    for (int row = 0; row < frame_.rows(); ++row) {
      if (twins[row] != row) families.try_emplace(twins[row], 1, twins[row]).first->second.push_back(row);
    }
    for (auto& [c, values] : cleaned_.targets) {
      if (!card_.columns(c).zero_is_missing()) continue;
      std::vector<int> odd;
      std::vector<int> disputed;
      for (auto [first, rows] : families) {
        std::erase_if(rows, [&](int row) { return std::isnan(values[row]); });
        std::ranges::sort(rows, {}, [&](int row) { return values[row]; });
        if (rows.size() < 2) continue;
        const double median = (values[rows[(rows.size() - 1) / 2]] + values[rows[rows.size() / 2]]) / 2;
        std::vector<int> far;
        std::ranges::copy_if(rows, std::back_inserter(far), [&](int row) {
          return std::abs(values[row] / median - 1) > (rows.size() == 2 ? 0.125 : 0.25);
        });
        std::vector<int>& list = 2 * far.size() < rows.size() ? odd : disputed;
        list.insert(list.end(), far.begin(), far.end());
      }
      Report("results over 25 % away from most rows with the same inputs were left out", c, odd);
      Report("rows with the same inputs but results over 25 % apart were kept", c, disputed);
      for (const int row : odd) values[row] = NAN;
    }
  }

  const Frame& frame_;
  v1::PropertyCard& card_;
  std::vector<int> inputs_;
  Cleaned cleaned_;
};

}  // namespace

float InputValue(const v1::ColumnReport& column, double number) {
  const bool impossible =
      column.zero_is_missing() ? number <= 0 : column.role() == v1::COLUMN_ROLE_ELEMENT && number < 0;
  return impossible || !(std::abs(number) < kLargest) ? NAN : number;
}

Cleaned Clean(const Frame& frame, v1::PropertyCard& card) { return Cleaner(frame, card).Run(); }

}  // namespace tundish::property
