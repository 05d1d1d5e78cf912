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
  int units = 0;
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

      arc.returning += is_return ? 1 : 0;
      arc.bouncing += v + 1 < unit.visits.size() && visited.contains(unit.visits[v + 1].aggregate) ? 1 : 0;
    }
  }

  std::vector<AggregateCounts> aggregates;
  std::map<std::pair<int, int>, ArcCounts> arcs;
};

// Units that an arc needs to be drawn: 4 % of a small log's, 30, or 0.5 % of a large one's.
int LeastShown(int units) { return std::max({2, std::min(30, units / 25), units / 200}); }

// Finished units that left an aggregate, other than for rework: for the first time, and again.
struct Departures {
  int first = 0, again = 0;
};

// Marks the arcs that are routes of a fork, and those for units that come back at a later stage.
absl::Status MarkForks(std::span<const Unit> units, std::span<const double> outcomes, v1::Plant& message) {
  ASSIGN_OR_RETURN(const Plant plant, Plant::Make(message));
  const Names& names = plant.names();
  std::map<std::pair<int, int>, Departures> by_arc;
  std::vector<Departures> by_aggregate(names.size());
  for (size_t u = 0; u < units.size(); ++u) {
    const std::vector<bool> is_first = plant.FirstDepartures(units[u]);
    for (size_t v = 0; v < is_first.size() && !std::isnan(outcomes[u]); ++v) {
      const int from = units[u].visits[v].aggregate;
      const Plant::Arc* arc = plant.Find(from, units[u].visits[v + 1].aggregate);
      if (arc == nullptr || arc->rework) continue;
      for (Departures* own : {&by_arc[{from, arc->to}], &by_aggregate[from]})
        ++(is_first[v] ? own->first : own->again);
    }
  }
  std::vector<std::vector<v1::PlantArc*>> routes(names.size());
  for (v1::PlantArc& arc : *message.mutable_arcs()) {
    if (arc.hidden()) continue;
    const int from = names.Find(arc.from()), to = names.Find(arc.to());
    message.mutable_aggregates(from)->set_hidden(false);
    message.mutable_aggregates(to)->set_hidden(false);
    if (plant.aggregate(to).scrap()) continue;
    const Departures &own = by_arc[{from, to}], &all = by_aggregate[from];
    arc.set_on_return(own.again > own.first && 2 * own.again > all.again && 5 * own.first < all.first);
    if (own.first >= kLeastRouteUnits && !arc.on_return() && routes[from].size() < kMaxClasses)
      routes[from].push_back(&arc);
  }
  for (int from = 0; from < names.size(); ++from) {
    if (routes[from].size() < 2) continue;
    message.mutable_aggregates(from)->set_fork(true);
    for (v1::PlantArc* arc : routes[from]) arc->set_choice(true);
  }
  return absl::OkStatus();
}

bool IsNamedFor(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [whole = Squeezed(name)](std::string_view word) { return absl::StrContains(whole, word); });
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
    const bool named = IsNamedFor(aggregates[a], {"scrap", "reject", "schrott", "ausschuss", "брак", "报废"});
    is_scrap[a] = ending[a] >= 9 * leaving[a] && (named || (any_sold && sold[a] == 0 && ending[a] >= 3));
  }
  std::vector<bool> scrapped;
  for (const Unit& unit : units)
    scrapped.push_back(unit.visits.back().aggregate != Names::kNone &&
                       is_scrap[unit.visits.back().aggregate]);
  return scrapped;
}

absl::StatusOr<v1::Plant> DiscoverPlant(std::span<const Unit> units, const Names& aggregates,
                                        std::span<const double> outcomes, std::span<const int> rejected,
                                        const std::vector<bool>& scrapped,
                                        const v1::RouteSettings& settings) {
  std::set<std::pair<int, int>> given;
  Counts counts{std::vector<AggregateCounts>(aggregates.size())};
  for (const v1::PlantArc& arc : settings.plant())
    counts.arcs[*given.emplace(aggregates.Find(arc.from()), aggregates.Find(arc.to())).first];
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
    arc.set_rework(2 * own.returning > own.units || own.bouncing > 0.9 * own.units ||
                   (ends.first != 0 && IsNamedFor(arc.to(), {"rework", "repair", "nacharbeit"})));
    const bool is_given = given.contains(ends);
    // Units that were under way when the log began seem to start in the middle of the plant.
    const bool starts_midway = ends.first == 0 && 4 * own.units < counts.aggregates[ends.second].units;
    const bool is_main_way_to_scrap =
        plant.aggregates(ends.second).scrap() && 3 * own.units >= counts.aggregates[ends.second].units;
    arc.set_hidden((own.units < least || starts_midway) && !is_given && !is_main_way_to_scrap);
  }
  std::ranges::stable_sort(*plant.mutable_arcs(), std::greater(), &v1::PlantArc::units);
  RETURN_IF_ERROR(MarkForks(units, outcomes, plant));
  return plant;
}

std::vector<int> ChoicesOf(const Unit& unit, const Plant& plant) {
  const std::vector<bool> is_first = plant.FirstDepartures(unit);
  std::vector<int> choices;
  for (int v = 0; v < is_first.size(); ++v) {
    const Plant::Arc* arc = plant.Find(unit.visits[v].aggregate, unit.visits[v + 1].aggregate);
    if (is_first[v] && arc != nullptr && arc->choice) choices.push_back(v);
  }
  return choices;
}

}  // namespace tundish::route
