#include "services/route/giveaways.h"

#include "common/base/status.h"
#include "common/datasets/non_inputs.h"

namespace tundish::route {
namespace {

// With fewer, luck can explain all.
constexpr int kLeastUnits = 30;

struct Sums {
  void Add(double outcome) { ++count, sum += outcome, squares += outcome * outcome; }
  double Scatter() const { return count == 0 ? 0 : squares - sum * sum / count; }

  double count = 0, sum = 0, squares = 0;
};

// Adjusted for the number of parts.
template <typename Parts>
double ShareBetween(const Parts& parts, const Sums& all) {
  if (all.count < kLeastUnits || all.Scatter() <= 1e-9 * all.squares || 3 * parts.size() > all.count)
    return 0;
  double within = 0;
  for (const auto& [key, part] : parts) within += part.Scatter();
  return 1 - within / (all.count - parts.size()) / (all.Scatter() / (all.count - 1));
}

}  // namespace

double ShareExplained(std::span<const double> numbers, const learning::Vector& outcomes) {
  const double mean = outcomes.mean();
  std::vector<std::pair<double, double>> units;
  Sums all;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (std::isfinite(numbers[i])) all.Add(units.emplace_back(numbers[i], outcomes[i] - mean).second);
  }
  std::ranges::sort(units);
  std::map<int, Sums> stairs;
  Sums below;
  double best = 0;
  for (size_t i = 0, stair = 0; i < units.size(); ++i) {
    if (i > 0 && units[i].first > units[i - 1].first) {
      stair = 32 * i / units.size();
      const Sums above = {all.count - below.count, all.sum - below.sum, all.squares - below.squares};
      // One stray unit can hold most of the variance.
      if (std::min(below.count, above.count) >= 5)
        best = std::max(best, ShareBetween(std::array{std::pair{0, below}, std::pair{1, above}}, all));
    }
    below.Add(units[i].second);
    stairs[stair].Add(units[i].second);
  }
  const double correlation =
      datasets::Correlation({numbers.begin(), numbers.end()}, {outcomes.begin(), outcomes.end()});
  return std::max({best, ShareBetween(stairs, all), all.count < kLeastUnits ? 0 : correlation * correlation});
}

double ShareExplained(std::span<const std::string> words, const learning::Vector& outcomes) {
  const double mean = outcomes.mean();
  std::map<std::string_view, Sums> parts;
  Sums all;
  for (size_t i = 0; i < words.size(); ++i) {
    if (!words[i].empty()) parts[words[i]].Add(outcomes[i] - mean), all.Add(outcomes[i] - mean);
  }
  return ShareBetween(parts, all);
}

absl::Status CheckGiveaway(std::string_view column, double share_explained, bool confirmed) {
  const bool is_exact = share_explained > 0.9999;
  if (!is_exact && (confirmed || share_explained < 0.95)) return absl::OkStatus();
  return FailedPrecondition(
      "column ", Quoted(column), " gives the outcome away: ",
      is_exact
          ? "it settles it exactly, so it cannot be an input. Leave"
          : absl::StrFormat("it explains %.1f %% of its variance. If it is known only after the fork, leave",
                            100 * share_explained),
      " it out with --ignore ", Quoted(column),
      is_exact ? "" : absl::StrCat("; if it is known before, confirm it with --input ", Quoted(column)));
}

}  // namespace tundish::route
