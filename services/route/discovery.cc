#include "services/route/discovery.h"

#include <absl/strings/match.h>

#include <set>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

// Each counts units, however often they pass.
struct ArcCounts {
  int units = 0, finished = 0;
  // Those that had been at its end before, and those that went straight back from there to where they had
  // been.
  int returning = 0, bouncing = 0;
};
struct AggregateCounts {
  int units = 0, finished = 0, ending = 0, ending_rejected = 0, ending_scrapped = 0;
};

struct Counts {
  void Add(const Unit& unit, bool finished) {
    absl::flat_hash_set<int> visited;
    absl::flat_hash_set<std::pair<int, int>> passed;
    for (size_t v = 0; v < unit.visits.size(); ++v) {
      const int here = unit.visits[v].aggregate;
      if (here == Names::kNone) continue;
      const bool is_return = !visited.insert(here).second;
      aggregates[here].units += is_return ? 0 : 1;
      aggregates[here].finished += !is_return && finished ? 1 : 0;
      if (v == 0 || unit.visits[v - 1].aggregate == Names::kNone ||
          !passed.emplace(unit.visits[v - 1].aggregate, here).second)
        continue;
      ArcCounts& arc = arcs[{unit.visits[v - 1].aggregate, here}];
      ++arc.units;
      arc.finished += finished ? 1 : 0;
      arc.returning += is_return ? 1 : 0;
      arc.bouncing += v + 1 < unit.visits.size() && visited.contains(unit.visits[v + 1].aggregate) ? 1 : 0;
    }
  }

  std::vector<AggregateCounts> aggregates;
  std::map<std::pair<int, int>, ArcCounts> arcs;
};

// Units that an arc needs to be drawn: 4 % of a small log's, 30, or 0.5 % of a large one's.
int LeastShown(int units) { return std::max({2, std::min(30, units / 25), units / 200}); }

void MarkForks(const Counts& counts, v1::Plant& plant, const Names& names) {
  std::vector<std::vector<v1::PlantArc*>> routes(names.size());
  for (v1::PlantArc& arc : *plant.mutable_arcs()) {
    const int from = names.Find(arc.from()), to = names.Find(arc.to());
    if (!arc.hidden()) {
      plant.mutable_aggregates(from)->set_hidden(false);
      plant.mutable_aggregates(to)->set_hidden(false);
    }
    if (!arc.hidden() && !arc.rework() && !plant.aggregates(to).scrap() &&
        routes[from].size() < kMaxClasses && counts.arcs.at({from, to}).finished >= kLeastRouteUnits)
      routes[from].push_back(&arc);
  }
  for (int from = 0; from < names.size(); ++from) {
    if (routes[from].size() < 2) continue;
    plant.mutable_aggregates(from)->set_fork(true);
    for (v1::PlantArc* arc : routes[from]) arc->set_choice(true);
  }
}

}  // namespace

absl::Status CheckPaths(const datasets::Frame& frame, std::span<const Unit> units, const Names& aggregates,
                        const v1::RouteSettings& settings) {
  if (settings.plant().empty()) return absl::OkStatus();
  v1::Plant given;
  for (const std::string& name : aggregates.all()) given.add_aggregates()->set_name(name);
  *given.mutable_arcs() = settings.plant();
  ASSIGN_OR_RETURN(const Plant plant, Plant::Make(given));
  std::set<int> known;
  for (const v1::PlantArc& arc : settings.plant())
    known.insert({aggregates.Find(arc.from()), aggregates.Find(arc.to())});
  for (const Unit& unit : units) {
    for (size_t v = 1; v < unit.visits.size(); ++v) {
      const int here = unit.visits[v].aggregate;
      if (here != Names::kNone && !known.contains(here)) {
        return InvalidArgument(
            frame.Where(unit.RowsOf(v)[0]), ": the plant has no aggregate ", Quoted(aggregates[here]),
            "; there are: ",
            ListChoices(learning::Take(aggregates.all(), std::vector(known.begin(), known.end()))));
      }
      if (const std::string objection = plant.Objection(unit.visits[v - 1].aggregate, here);
          !objection.empty())
        return InvalidArgument(frame.Where(unit.RowsOf(v)[0]), ": ", objection);
    }
  }
  return absl::OkStatus();
}

std::vector<bool> EndedAsScrap(std::span<const Unit> units, const Names& aggregates,
                               const datasets::Series* prices) {
  std::vector<int> leaving(aggregates.size()), ending(aggregates.size()), sold(aggregates.size());
  for (const Unit& unit : units) {
    for (const Visit& visit : unit.visits) {
      if (visit.aggregate != Names::kNone)
        ++(&visit == &unit.visits.back() ? ending : leaving)[visit.aggregate];
    }
    const auto has_price = [&](int row) { return prices == nullptr || prices->numbers[row] > 0; };
    if (unit.visits.back().aggregate != Names::kNone &&
        (std::ranges::any_of(unit.rows, has_price) || std::ranges::any_of(unit.summaries, has_price)))
      ++sold[unit.visits.back().aggregate];
  }
  const bool any_sold = std::ranges::max(sold) > 0;
  std::vector<bool> is_scrap(aggregates.size());
  for (int a = 0; a < aggregates.size(); ++a) {
    const bool named = std::ranges::any_of(
        std::array{"scrap", "reject", "schrott", "ausschuss", "брак", "报废"},
        [&](const char* word) { return absl::StrContains(Squeezed(aggregates[a]), word); });
    is_scrap[a] = ending[a] >= 9 * leaving[a] && (named || (any_sold && sold[a] == 0 && ending[a] >= 3));
  }
  std::vector<bool> scrapped;
  for (const Unit& unit : units)
    scrapped.push_back(unit.visits.back().aggregate != Names::kNone &&
                       is_scrap[unit.visits.back().aggregate]);
  return scrapped;
}

v1::Plant DiscoverPlant(std::span<const Unit> units, const Names& aggregates,
                        std::span<const double> outcomes, std::span<const int> rejected,
                        const std::vector<bool>& scrapped, const v1::RouteSettings& settings) {
  Counts counts{std::vector<AggregateCounts>(aggregates.size())};
  for (const v1::PlantArc& arc : settings.plant())
    counts.arcs[{aggregates.Find(arc.from()), aggregates.Find(arc.to())}];
  int all_rejected = 0;
  for (size_t u = 0; u < units.size(); ++u) {
    counts.Add(units[u], !std::isnan(outcomes[u]));
    if (std::isnan(outcomes[u])) continue;
    all_rejected += rejected[u];
    if (units[u].visits.back().aggregate == Names::kNone) continue;
    AggregateCounts& end = counts.aggregates[units[u].visits.back().aggregate];
    ++end.ending;
    end.ending_rejected += rejected[u];
    end.ending_scrapped += !scrapped.empty() && scrapped[u] ? 1 : 0;
  }

  const int least = IsLog(settings) ? LeastShown(units.size()) : 1;
  v1::Plant plant;
  for (int a = 0; a < aggregates.size(); ++a) {
    const AggregateCounts& own = counts.aggregates[a];
    v1::Aggregate& aggregate = *plant.add_aggregates();
    aggregate.set_name(aggregates[a]);
    aggregate.set_units(own.units);
    aggregate.set_ending_units(own.ending);
    const bool takes_the_rejects =
        IsLog(settings) && own.ending >= 3 && own.ending_rejected >= 0.9 * own.finished &&
        2 * (all_rejected - own.ending_rejected) < counts.aggregates[0].finished - own.ending;
    aggregate.set_scrap(own.ending_scrapped > 0 || takes_the_rejects);
    aggregate.set_terminal(aggregate.scrap() || (own.ending >= least && 3 * own.ending >= own.finished));
    aggregate.set_hidden(true);
  }
  for (const auto& [ends, own] : counts.arcs) {
    v1::PlantArc& arc = *plant.add_arcs();
    arc.set_from(aggregates[ends.first]);
    arc.set_to(aggregates[ends.second]);
    arc.set_units(own.units);
    arc.set_rework(2 * own.returning > own.units || own.bouncing > 0.9 * own.units);
    const bool is_given = !settings.plant().empty() && ends.first != 0;
    const bool is_main_way_to_scrap =
        plant.aggregates(ends.second).scrap() && 3 * own.units >= counts.aggregates[ends.second].units;
    arc.set_hidden(own.units < least && !is_given && !is_main_way_to_scrap);
  }
  std::ranges::stable_sort(*plant.mutable_arcs(), std::greater(), &v1::PlantArc::units);
  MarkForks(counts, plant, aggregates);
  return plant;
}

std::vector<int> ChoicesOf(const Unit& unit, const Plant& plant) {
  std::vector<int> choices, left;
  for (int v = 0; v + 1 < unit.visits.size(); ++v) {
    const int here = unit.visits[v].aggregate;
    const Plant::Arc* arc = plant.Find(here, unit.visits[v + 1].aggregate);
    if ((arc != nullptr && arc->rework) || std::ranges::count(left, here) > 0) continue;
    left.push_back(here);
    if (arc != nullptr && arc->choice) choices.push_back(v);
  }
  return choices;
}

}  // namespace tundish::route
