#include "services/graph/units/associations.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <set>

#include "common/table/table.h"

namespace tundish::graph::units {
namespace {

// A condition is tested only if this many heats meet it, and this many do not.
constexpr int kLeastHeats = 10;
constexpr int kPeriods = 40;
constexpr double kFamilyError = 0.05, kZ95 = 1.96;
constexpr size_t kMostFindings = 50;

// For each row: 1 if it meets a condition, 0 if it does not, -1 if that is not known.
using Exposure = std::vector<int8_t>;

struct Condition {
  // Of conditions with one name, only the strongest is reported.
  std::string text, name;
  std::function<Exposure()> exposure;
  // The same with a margin, since an effect seldom stops just at a limit.
  std::function<Exposure()> with_margin;
};

struct Effect {
  // Not met, then met.
  std::array<int, 2> units{}, defective{};
  double log_ratio = 0, error = 0;
  // The score statistic, as if units were independent, and allowing that they are not.
  double plain_z = 0, z = 0;
  double adjusted_p = 1;
};

// The normal deviate with the tail of Student's t (Wallace 1959).
double NormalOf(double t, double freedom) {
  return std::copysign(
      (8 * freedom + 1) / (8 * freedom + 3) * std::sqrt(freedom * std::log1p(t * t / freedom)), t);
}

// Units are not independent: a heat's share its chemistry, and neighbours in time the state of the plant. So
// scores and influences are summed within clusters, whose sums are taken to be independent.
class Clusters {
 public:
  explicit Clusters(int count) : sums_(count) {}

  void Add(int cluster, double score, double influence) {
    Sums& sums = sums_[cluster];
    sums = {sums.rows + 1, sums.score + score, sums.influence + influence};
    rows_ += 1;
    score_ += score;
  }

  // Keeps the weaker of this and what `effect` has.
  void Weaken(Effect& effect) const {
    double used = 0, score_variance = 0, variance = 0;
    for (const Sums& sums : sums_) {
      used += sums.rows > 0 ? 1 : 0;
      score_variance += std::pow(sums.score - score_ * sums.rows / rows_, 2);
      variance += sums.influence * sums.influence;
    }
    const double freedom = std::max(1.0, used - 1);
    effect.error = std::max(effect.error, std::sqrt(variance * used / freedom));
    if (score_variance > 0)
      effect.z = std::min(effect.z, NormalOf(score_ / std::sqrt(score_variance * used / freedom), freedom));
  }

 private:
  struct Sums {
    double rows = 0, score = 0, influence = 0;
  };
  std::vector<Sums> sums_;
  double rows_ = 0, score_ = 0;
};

// Nothing if too few heats are on one side.
std::optional<Effect> EffectOf(const Population& population, const Exposure& met) {
  Effect effect;
  std::array<std::vector<bool>, 2> heats = {std::vector<bool>(population.heats),
                                            std::vector<bool>(population.heats)};
  for (size_t row = 0; row < met.size(); ++row) {
    if (met[row] < 0) continue;
    ++effect.units[met[row]];
    effect.defective[met[row]] += population.defective[row] ? 1 : 0;
    heats[met[row]][population.heat[row]] = true;
  }
  if (std::min(std::ranges::count(heats[0], true), std::ranges::count(heats[1], true)) < kLeastHeats)
    return std::nullopt;
  const double units = effect.units[0] + effect.units[1];
  const double share_met = effect.units[1] / units,
               rate = (effect.defective[0] + effect.defective[1]) / units;
  if (rate == 0 || rate == 1) return effect;

  // Half a defect stands in for none, which would make the ratio infinite.
  std::array<double, 2> rates{};
  double variance = 0;
  for (const int side : {0, 1}) {
    rates[side] = std::max<double>(0.5, effect.defective[side]) / effect.units[side];
    variance += (1 - rates[side]) / (rates[side] * effect.units[side]);
  }
  effect.log_ratio = std::log(rates[1] / rates[0]);
  effect.error = std::sqrt(variance);
  effect.z = effect.plain_z = (effect.defective[1] - rate * effect.units[1]) /
                              std::sqrt(units * share_met * (1 - share_met) * rate * (1 - rate));
  Clusters by_heat(population.heats), by_period(kPeriods);
  for (size_t row = 0; row < met.size(); ++row) {
    if (met[row] < 0) continue;
    const double y = population.defective[row] ? 1 : 0, own = rates[met[row]];
    const double score = (met[row] - share_met) * (y - rate);
    const double influence = (2 * met[row] - 1) * (y - own) / (own * effect.units[met[row]]);
    by_heat.Add(population.heat[row], score, influence);
    by_period.Add(row * kPeriods / met.size(), score, influence);
  }
  by_heat.Weaken(effect);
  by_period.Weaken(effect);
  return effect;
}

void AddLimits(const std::string& name, const Population::Reading& reading, size_t rows,
               std::vector<Condition>& conditions) {
  std::vector<double> sorted = reading.values;
  std::ranges::sort(sorted);
  for (const bool above : {true, false}) {
    const auto limit_for = [&](double share) {
      const size_t beyond = share * sorted.size();
      // Where more than that share have the extreme value, as with a switch, the limit is the next value.
      return above ? std::min(sorted[sorted.size() - 1 - beyond],
                              *(std::ranges::lower_bound(sorted, sorted.back()) - 1))
                   : std::max(sorted[beyond], *std::ranges::upper_bound(sorted, sorted.front()));
    };
    const auto beyond = [&](double limit) {
      return [&reading, rows, above, limit] {
        Exposure met(rows, -1);
        for (size_t i = 0; i < reading.rows.size(); ++i)
          met[reading.rows[i]] = above ? reading.values[i] > limit : reading.values[i] < limit;
        return met;
      };
    };
    for (const double share : {0.05, 0.2}) {
      std::string text = absl::StrCat(name, above ? " above " : " below ", NumberText(limit_for(share)));
      if (!conditions.empty() && conditions.back().text == text) continue;
      conditions.push_back({std::move(text), (above ? "high " : "low ") + name, beyond(limit_for(share)),
                            beyond(limit_for(2 * share))});
    }
  }
}

// A condition for each of the groups, against the rows of the others.
void AddGroups(const absl::btree_map<std::string, std::vector<int>>& groups, const std::string& attribute,
               size_t rows, std::vector<Condition>& conditions) {
  const auto known = std::make_shared<Exposure>(rows, -1);
  for (const auto& [name, members] : groups) {
    for (const int row : members) (*known)[row] = 0;
    if (members.size() < kLeastHeats) continue;
    const std::string text = attribute.empty() ? "passed " + name : absl::StrCat(attribute, " is ", name);
    const auto exposure = [known, &members] {
      Exposure met = *known;
      for (const int row : members) met[row] = 1;
      return met;
    };
    conditions.push_back({text, attribute.empty() ? name : text, exposure, exposure});
  }
}

std::vector<Condition> ConditionsOf(const Population& population) {
  const size_t rows = population.defective.size();
  std::vector<Condition> conditions;
  for (const auto& [name, reading] : population.readings) {
    if (std::ranges::min(reading.values) < std::ranges::max(reading.values))
      AddLimits(name, reading, rows, conditions);
  }
  for (const auto& [name, values] : population.attributes) AddGroups(values, name, rows, conditions);
  AddGroups(population.machines, "", rows, conditions);
  return conditions;
}

// True if, among the units known not to meet the stronger condition, less than half of the effect is left and
// that may be chance.
bool Explains(const Population& population, const Exposure& stronger, Exposure met, const Effect& whole) {
  int together = 0, apart = 0;
  for (size_t row = 0; row < met.size(); ++row) {
    if (met[row] == 1 && stronger[row] >= 0) ++(stronger[row] == 1 ? together : apart);
    if (stronger[row] != 0) met[row] = -1;
  }
  const std::optional<Effect> rest = EffectOf(population, met);
  return rest ? rest->z < kZ95 && rest->log_ratio < whole.log_ratio / 2 : together > apart;
}

void Propose(const v1::DefectAssociation& found, v1::FindAssociationsResponse& response) {
  v1::ProposedFact& fact = *response.add_proposals();
  fact.mutable_triple()->set_head(found.name());
  fact.mutable_triple()->set_relation("associated with");
  fact.mutable_triple()->set_tail(response.defect());
  fact.set_origin(v1::ORIGIN_ASSOCIATION);
  // The share of these units' defects that goes with the condition, at the low end of the interval.
  fact.set_score(std::max(0.0, 1 - 1 / found.lower()));
  fact.set_why(absl::StrFormat(
      "%s: %d of %d %sunits had it, and %d of %d others; %.1f times as often (95 %% interval %.1f to %.1f)",
      found.condition(), found.defective(), found.units(), response.simulated() ? "simulated " : "",
      found.other_defective(), found.other_units(), found.risk_ratio(), found.lower(), found.upper()));
}

using Tested = std::pair<Effect, const Condition*>;

// Those that pass Holm's procedure. The clustered statistic levels off for strong effects, so the plain one
// orders them.
std::vector<Tested> BeyondChance(std::vector<Tested> tested) {
  std::ranges::stable_sort(tested, std::greater(), [](const Tested& one) { return one.first.z; });
  double adjusted_p = 0;
  for (size_t i = 0; i < tested.size(); ++i) {
    Effect& effect = tested[i].first;
    effect.adjusted_p = adjusted_p =
        std::max(adjusted_p, (tested.size() - i) * std::erfc(effect.z / M_SQRT2) / 2);
  }
  std::erase_if(tested, [](const Tested& one) { return one.first.adjusted_p > kFamilyError; });
  std::ranges::stable_sort(tested, std::greater(), [](const Tested& one) { return one.first.plain_z; });
  return tested;
}

}  // namespace

void FindAssociations(const Population& population, v1::FindAssociationsResponse& response) {
  const std::vector<Condition> conditions = ConditionsOf(population);
  std::vector<Tested> tested;
  for (const Condition& condition : conditions) {
    if (const std::optional<Effect> effect = EffectOf(population, condition.exposure()))
      tested.emplace_back(*effect, &condition);
  }
  response.set_units(population.defective.size());
  response.set_defective(std::ranges::count(population.defective, true));
  response.set_heats(population.heats);
  response.set_tested(tested.size());

  std::set<std::string_view> names;
  std::vector<std::pair<Exposure, const Condition*>> standing;
  for (const auto& [effect, condition] : BeyondChance(std::move(tested))) {
    if (names.size() == kMostFindings) break;
    if (!names.insert(condition->name).second) continue;
    v1::DefectAssociation& found = *response.add_associations();
    found.set_condition(condition->text);
    found.set_name(condition->name);
    found.set_units(effect.units[1]);
    found.set_defective(effect.defective[1]);
    found.set_other_units(effect.units[0]);
    found.set_other_defective(effect.defective[0]);
    found.set_risk_ratio(std::exp(effect.log_ratio));
    found.set_lower(std::exp(effect.log_ratio - kZ95 * effect.error));
    found.set_upper(std::exp(effect.log_ratio + kZ95 * effect.error));
    found.set_adjusted_p(effect.adjusted_p);
    const Exposure met = condition->exposure();
    const auto stronger = std::ranges::find_if(
        standing, [&](const auto& other) { return Explains(population, other.first, met, effect); });
    if (stronger == standing.end()) {
      standing.emplace_back(condition->with_margin(), condition);
      Propose(found, response);
    } else {
      found.set_explained_by(stronger->second->text);
    }
  }
}

}  // namespace tundish::graph::units
