#include "services/route/problems.h"

#include <set>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/route/column_roles.h"
#include "services/route/discovery.h"
#include "services/route/fork_inputs.h"
#include "services/route/giveaways.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

using datasets::Frame;

constexpr int kLeastUnits = 40;
constexpr int kLeastGroups = 10;
constexpr int kMostFeatures = 500;
constexpr size_t kMostProblems = 200;

// An input's values for the units of a problem: numbers or words.
struct Values {
  bool IsMissing(int i) const { return words.empty() ? !(std::abs(numbers[i]) < 1e15) : words[i].empty(); }

  std::vector<double> numbers;
  std::vector<std::string> words;
};

class Maker {
 public:
  Maker(const Frame& frame, const History& history) : frame_(frame), history_(history) {}

  // The passages of one fork, by path; the pooled ones have the path "".
  std::map<std::string, std::vector<Passage>> ByPath(const std::vector<Passage>& passages) const {
    const v1::RouteSettings& settings = history_.card.settings();
    const size_t enough = settings.has_path_units() ? settings.path_units() : 2000;
    const auto stands_alone = [&](const std::vector<Passage>& some) {
      return some.size() >= enough && RoutesOf(some).size() >= 2 && GroupsIn(some) >= kLeastGroups;
    };
    std::map<std::string, std::vector<Passage>> paths;
    for (const Passage& passage : passages) paths[PathOf(passage)].push_back(passage);
    std::vector<Passage> pool;
    const auto pour = [&](auto path) {
      pool.insert(pool.end(), path->second.begin(), path->second.end());
      return paths.erase(path);
    };
    for (auto path = paths.begin(); path != paths.end();)
      path = stands_alone(path->second) ? std::next(path) : pour(path);
    while (!paths.empty() && (pool.empty() ? paths.size() == 1 : !stands_alone(pool)))
      pour(std::ranges::min_element(paths, {}, [](const auto& path) { return path.second.size(); }));
    if (!pool.empty()) paths[""] = std::move(pool);
    return paths;
  }

  // Empty if its units are too few.
  absl::StatusOr<std::optional<Problem>> Make(int fork, const std::string& path,
                                              std::vector<Passage> passages) const {
    const std::vector<int> routes = RoutesOf(passages);
    std::erase_if(passages,
                  [&](const Passage& passage) { return std::ranges::count(routes, NextOf(passage)) == 0; });
    if (routes.size() < 2 || passages.size() < kLeastUnits || GroupsIn(passages) < kLeastGroups)
      return std::nullopt;
    Problem problem{.passages = std::move(passages)};
    problem.fork.set_aggregate(history_.plant.names()[fork]);
    problem.fork.set_path(path);
    problem.fork.set_place(fork == 0 ? "at the start"
                                     : absl::StrCat("after ", problem.fork.aggregate(),
                                                    path.empty() ? "" : ", by way of ", path));
    problem.fork.set_units(problem.passages.size());
    AddChoices(routes, problem);
    ASSIGN_OR_RETURN(const std::vector<Values> values, AddInputs(problem));
    RETURN_IF_ERROR(Encode(values, problem));
    return problem;
  }

 private:
  int NextOf(const Passage& passage) const {
    return history_.units[passage.unit].visits[passage.visit + 1].aggregate;
  }

  std::string PathOf(const Passage& passage) const {
    return history_.plant.PathOf(std::span(history_.units[passage.unit].visits).first(passage.visit + 1));
  }

  int GroupsIn(const std::vector<Passage>& passages) const {
    absl::flat_hash_set<int> groups;
    for (const Passage& passage : passages) groups.insert(history_.groups[passage.unit]);
    return groups.size();
  }

  // Those that enough units took, the busiest first.
  std::vector<int> RoutesOf(const std::vector<Passage>& passages) const {
    std::map<int, int> counts;
    for (const Passage& passage : passages) ++counts[NextOf(passage)];
    std::vector<int> routes;
    for (const auto& [route, count] : counts) {
      if (count >= kLeastRouteUnits) routes.push_back(route);
    }
    std::ranges::stable_sort(routes, std::greater(), [&](int route) { return counts[route]; });
    return routes;
  }

  void AddChoices(const std::vector<int>& routes, Problem& problem) const {
    Choices& choices =
        problem.choices = {.y = Vector(problem.passages.size()), .routes = static_cast<int>(routes.size())};
    for (const int route : routes) problem.fork.add_routes()->set_name(history_.plant.names()[route]);
    for (const Passage& passage : problem.passages) {
      choices.y[choices.taken.size()] = SignOf(history_.card.settings()) * history_.outcomes[passage.unit];
      choices.taken.push_back(std::ranges::find(routes, NextOf(passage)) - routes.begin());
      choices.groups.push_back(history_.groups[passage.unit]);
      v1::ForkRoute& route = *problem.fork.mutable_routes(choices.taken.back());
      route.set_units(route.units() + 1);
      route.set_mean_outcome(
          std::lerp(route.mean_outcome(), history_.outcomes[passage.unit], 1.0 / route.units()));
    }
  }

  Values ValuesOf(const InputSource& source, const std::vector<Passage>& passages) const {
    Values values;
    for (const Passage& passage : passages) {
      const int row = source.RowAt(history_.units[passage.unit], passage.visit);
      !source.words ? values.numbers.push_back(row < 0 ? NAN : source.series->numbers[row])
                    : values.words.push_back(row < 0 ? "" : source.series->Word(row));
    }
    return values;
  }

  absl::StatusOr<std::vector<Values>> AddInputs(Problem& problem) const {
    std::vector<Values> all;
    const auto add = [&](v1::ForkInput input, Values values) {
      if (!(values.words.empty() ? DescribeNumbers(values.numbers, input)
                                 : DescribeWords(values.words, input)))
        return false;
      *problem.fork.add_inputs() = std::move(input);
      all.push_back(std::move(values));
      return true;
    };
    std::set<int> passed;
    Values paths;
    for (const Passage& passage : problem.passages) {
      for (int v = 1; v <= passage.visit; ++v)
        passed.insert(history_.units[passage.unit].visits[v].aggregate);
      paths.words.push_back(PathOf(passage));
    }
    passed.erase(Names::kNone);
    // By name, so that the table's order of columns changes nothing.
    std::multimap<std::string, int> in_order;
    for (const v1::RouteColumn& column : history_.card.columns())
      in_order.emplace(Squeezed(column.name()), in_order.size());
    for (const auto& [key, c] : in_order) {
      const v1::RouteColumn& column = history_.card.columns(c);
      if (column.role() != v1::ROUTE_COLUMN_ROLE_INPUT) continue;
      for (const int aggregate : column.timing() == v1::TIMING_BY_STEP ? passed : std::set{Names::kNone}) {
        v1::ForkInput input;
        input.set_column(column.name());
        if (aggregate != Names::kNone) input.set_aggregate(history_.plant.names()[aggregate]);
        input.set_name(
            absl::StrCat(column.name(), aggregate == Names::kNone ? "" : " at ", input.aggregate()));
        const InputSource source{&frame_.columns()[c], !column.numeric(), aggregate,
                                 column.timing() == v1::TIMING_UNIT};
        if (!add(input, ValuesOf(source, problem.passages))) continue;
        const double share = column.numeric() ? ShareExplained(all.back().numbers, problem.choices.y)
                                              : ShareExplained(all.back().words, problem.choices.y);
        RETURN_IF_ERROR(CheckGiveaway(column.name(), share, IsConfirmed(column)));
      }
    }
    v1::ForkInput path;
    path.set_name("path");
    add(path, std::move(paths));
    return all;
  }

  // A gap gets another unit's value, so that no model can tell that there was one: a value may be missing
  // because of how the unit ended.
  absl::Status Encode(const std::vector<Values>& all, Problem& problem) const {
    const ForkEncoder encoder(problem.fork);
    if (encoder.features().size() > kMostFeatures) {
      return InvalidArgument("a fork can have at most 500 inputs, counting each word of a column, and ",
                             Quoted(problem.fork.aggregate()), " has ", encoder.features().size(),
                             "; leave some out with --ignore");
    }
    const int units = problem.passages.size();
    Matrix& x = problem.choices.x = Matrix::Zero(units, encoder.width());
    std::mt19937 random(history_.card.settings().seed());
    for (size_t input = 0; input < all.size(); ++input) {
      const Values& values = all[input];
      for (int unit = 0; unit < units; ++unit) {
        int giver = unit;
        while (values.IsMissing(giver)) giver = random() % units;
        values.words.empty() ? encoder.PutNumber(input, values.numbers[giver], &x(unit, 0))
                             : encoder.PutWord(input, values.words[giver], &x(unit, 0));
      }
    }
    return absl::OkStatus();
  }

  const Frame& frame_;
  const History& history_;
};

absl::Status NothingToLearn(const History& history) {
  std::vector<std::string> busiest;
  for (const v1::PlantArc& arc : history.card.plant().arcs()) {
    if (busiest.size() < 5 && !IsLog(history.card.settings()))
      busiest.push_back(absl::StrCat(Quoted(arc.to()), " (", arc.units(), ")"));
  }
  return FailedPrecondition("no fork has enough history: it needs ", kLeastUnits, " finished units in ",
                            kLeastGroups, " groups, and two routes with ", kLeastRouteUnits,
                            " units each. There are ", Counted(history.units.size(), "such unit"), " in ",
                            Counted(std::ranges::max(history.groups) + 1, "group"),
                            busiest.empty() ? "" : ", and the busiest routes are ",
                            absl::StrJoin(busiest, ", "));
}

}  // namespace

absl::StatusOr<std::vector<Problem>> MakeProblems(const Frame& frame, History& history,
                                                  const std::vector<bool>& held) {
  std::map<int, std::vector<Passage>> forks;
  for (int u = 0; u < history.units.size(); ++u) {
    if (!held.empty() && held[u]) continue;
    for (const int visit : ChoicesOf(history.units[u], history.plant))
      forks[history.units[u].visits[visit].aggregate].push_back({u, visit});
  }
  std::multimap<double, int> in_order;
  for (const auto& [fork, passages] : forks) {
    double mean_visit = 0;
    for (const Passage& passage : passages) mean_visit += 1.0 * passage.visit / passages.size();
    in_order.emplace(mean_visit, fork);
  }
  const Maker maker(frame, history);
  std::vector<Problem> problems;
  absl::flat_hash_set<std::string> used;
  for (const auto& [mean_visit, fork] : in_order) {
    for (auto& [path, passages] : maker.ByPath(forks[fork])) {
      ASSIGN_OR_RETURN(std::optional<Problem> problem, maker.Make(fork, path, std::move(passages)));
      if (!problem) continue;
      for (const v1::ForkInput& input : problem->fork.inputs()) used.insert(input.column());
      problems.push_back(*std::move(problem));
    }
    if (problems.size() > kMostProblems)
      return InvalidArgument(
          "a model can have at most 200 forks and paths; raise --path-units, or split the log");
  }
  if (problems.empty()) return NothingToLearn(history);
  for (v1::RouteColumn& column : *history.card.mutable_columns()) {
    if (column.role() != v1::ROUTE_COLUMN_ROLE_INPUT || used.contains(column.name())) continue;
    column.set_role(v1::ROUTE_COLUMN_ROLE_IGNORED);
    column.set_reason(IsLog(history.card.settings())
                          ? "before each fork it is mostly unknown, or tells no units apart"
                          : "it is mostly empty, or tells no units apart");
    column.clear_timing();
  }
  return problems;
}

}  // namespace tundish::route
