#include "services/route/fork_inputs.h"

#include <ranges>

namespace tundish::route {
namespace {

constexpr int kMostLevels = 40;
constexpr int kLeastLevelUnits = 5;

bool IsKnownEnough(size_t known, size_t units) { return 4 * known >= units && known >= 10; }

}  // namespace

int InputSource::RowAt(const Unit& unit, int visit) const {
  if (series == nullptr) return -1;
  if (describes_unit && visit == 0) visit = unit.visits.size() > 1 ? 1 : 0;
  for (; visit >= 0; --visit) {
    if (aggregate != Names::kNone && unit.visits[visit].aggregate != aggregate) continue;
    for (const int row : std::views::reverse(unit.RowsOf(visit))) {
      if (IsFilled(*series, row, words)) return row;
    }
  }
  return -1;
}

ForkEncoder::ForkEncoder(const v1::Fork& fork) {
  for (const v1::ForkInput& message : fork.inputs()) {
    Input& input = inputs_.emplace_back(Input{message, {}, static_cast<int>(features_.size())});
    if (message.levels().empty()) features_.push_back({message.name()});
    for (const std::string& level : message.levels()) {
      input.levels.Add(level);
      features_.push_back({message.name(), level});
    }
  }
}

bool ForkEncoder::PutNumber(int input, double value, float* row) const {
  const auto& [message, levels, first] = inputs_[input];
  row[first] = std::min(std::max(value, message.lowest()), message.highest());
  return value >= message.lowest() && value <= message.highest();
}

bool ForkEncoder::PutWord(int input, std::string_view word, float* row) const {
  const auto& [message, levels, first] = inputs_[input];
  const int level = levels.Find(word);
  for (int own = 0; own < levels.size(); ++own) row[first + own] = own == level ? 1 : 0;
  return level != Names::kNone || message.has_rare_levels();
}

void ForkEncoder::PutTypical(int input, float* row) const {
  const v1::ForkInput& message = inputs_[input].message;
  message.levels().empty() ? PutNumber(input, message.median(), row) : PutWord(input, message.levels(0), row);
}

bool DescribeNumbers(std::span<const double> values, v1::ForkInput& input) {
  std::vector<double> sorted;
  std::ranges::copy_if(values, std::back_inserter(sorted),
                       [](double value) { return std::abs(value) < 1e15; });
  std::ranges::sort(sorted);
  if (!IsKnownEnough(sorted.size(), values.size()) || sorted.front() == sorted.back()) return false;
  // The range grows from the bulk by leaps of at most half its width, so that a long tail is in it and a
  // mistyped value is not. A quarter of its width beyond it is still like the history.
  const size_t tail = std::max<size_t>(1, sorted.size() / 100);
  double low = sorted[tail], high = sorted[sorted.size() - 1 - tail];
  if (low == high) low = sorted.front(), high = sorted.back();
  for (size_t from_end = tail; from_end-- > 0;) {
    const double leap = (high - low) / 2, lower = sorted[from_end],
                 higher = sorted[sorted.size() - 1 - from_end];
    if (lower >= low - leap) low = std::min(low, lower);
    if (higher <= high + leap) high = std::max(high, higher);
  }
  input.set_median(sorted[sorted.size() / 2]);
  input.set_lowest(low - (high - low) / 4);
  input.set_highest(high + (high - low) / 4);
  input.set_missing(values.size() - sorted.size());
  return true;
}

bool DescribeWords(std::span<const std::string> words, v1::ForkInput& input) {
  Names names;
  std::vector<std::pair<int, int>> counts;
  size_t known = 0;
  for (const std::string& word : words) {
    if (word.empty()) continue;
    const int number = names.Add(word);
    ++(number == counts.size() ? counts.emplace_back(0, number) : counts[number]).first;
    ++known;
  }
  std::ranges::stable_sort(counts, std::greater(), [](const auto& entry) { return entry.first; });
  for (const auto& [count, number] : counts) {
    if (count >= kLeastLevelUnits && input.levels_size() < kMostLevels && names[number].size() <= 1024)
      input.add_levels(names[number]);
  }
  input.set_has_rare_levels(input.levels_size() < names.size());
  input.set_missing(words.size() - known);
  return IsKnownEnough(known, words.size()) && !input.levels().empty() && names.size() > 1;
}

}  // namespace tundish::route
