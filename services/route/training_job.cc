#include "services/route/training_job.h"

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/model_registry/card.h"
#include "services/route/adviser.h"
#include "services/route/discovery.h"
#include "services/route/explanation.h"
#include "services/route/settings.h"
#include "services/route/solving.h"

namespace tundish::route {
namespace {

// The unit as it leaves a visit, with the aggregates numbered as in `plant`.
Unit UnitAt(const History& history, const Unit& whole, int visit, const Plant& plant) {
  Unit unit{.rows = whole.rows, .visits = {whole.visits.begin(), whole.visits.begin() + visit + 1}};
  for (Visit& own : unit.visits) {
    if (own.aggregate != Names::kNone)
      own.aggregate = plant.names().Find(history.plant.names()[own.aggregate]);
  }
  // It is asked about with what its first row says, as a unit at the start is.
  if (visit == 0) unit.visits[0].end = 1;
  return unit;
}

// Both versions advise the held-out units, and the new one's models score both.
absl::Status Compare(const datasets::TrainingRows& rows, const History& history,
                     const std::vector<bool>& held, std::string_view bytes,
                     model_registry::Contest& contest) {
  constexpr int kLeastChoices = 10;
  ASSIGN_OR_RETURN(const auto ours, LoadRouteModel(bytes));
  const auto& theirs = rows.opponent.As<RouteModel>();
  const auto decide = [&](const RouteModel& model, const Adviser& adviser, int unit,
                          int visit) -> std::optional<Decision> {
    const Unit own = UnitAt(history, history.units[unit], visit, model.plant);
    if (own.visits.back().aggregate == Names::kNone) return std::nullopt;
    return adviser.Decide(own, std::vector<bool>(model.plant.names().size()), false).value_or(std::nullopt);
  };
  ASSIGN_OR_RETURN(const Adviser our_adviser,
                   Adviser::Make(*ours, rows.frame, std::vector<bool>(ours->plant.names().size())));
  ASSIGN_OR_RETURN(const Adviser their_adviser,
                   Adviser::Make(theirs, rows.frame, std::vector<bool>(theirs.plant.names().size())));
  int choices = 0;
  double advantage = 0;
  for (int unit = 0; unit < held.size(); ++unit) {
    for (const int visit : held[unit] ? ChoicesOf(history.units[unit], history.plant) : std::vector<int>()) {
      const std::optional<Decision> our = decide(*ours, our_adviser, unit, visit),
                                    their = decide(theirs, their_adviser, unit, visit);
      if (!our) continue;
      const std::vector<int>& routes = our->fork->routes;
      const auto route_of = [&](int aggregate) -> int {
        return std::ranges::find(routes, aggregate) - routes.begin();
      };
      const int taken = route_of(history.units[unit].visits[visit + 1].aggregate);
      // Where the live version knows no fork, units go the way that they did.
      const int their_route =
          their ? route_of(ours->plant.names().Find(theirs.plant.names()[their->next()])) : taken;
      if (taken == routes.size() || their_route == routes.size()) continue;
      const Advice& advice = our->advice;
      const auto gain_of = [&](int route) {
        return Comparison{SignOf(history.card.settings()) * history.outcomes[unit], advice.expected[taken],
                          advice.expected[route],
                          route == taken
                              ? InverseChance(advice.chances[taken], our->fork->model.practice.shares[taken])
                              : 0}
            .Gain();
      };
      advantage += gain_of(advice.route) - gain_of(their_route);
      ++choices;
    }
  }
  contest.no_worse = choices >= kLeastChoices && advantage >= 0;
  contest.in_words =
      choices < kLeastChoices
          ? absl::StrCat("only ", Counted(choices, "choice"),
                         " of new units could be held out to compare it with version ", contest.against)
          : absl::StrFormat(
                "on %d choices of new units that neither saw, its advice gains %+.3g over version %d's",
                choices, advantage / choices, contest.against);
  return absl::OkStatus();
}

void AddNotes(const v1::RouteCard& details, common::v1::ModelCard& card) {
  for (const v1::Fork& fork : details.forks()) {
    const std::string place =
        IsLog(details.settings()) ? absl::StrCat("Fork ", fork.place(), ":") : "At this fork";
    if (!fork.gain_shown()) {
      card.add_notes(absl::StrCat(
          place, " there is not enough evidence, and units keep their usual route: the held-out gain is ",
          GainText(fork.gain()), "."));
    }
    if (fork.routes_size() == kMaxClasses)
      card.add_notes(absl::StrCat(place, " only the ", kMaxClasses, " busiest routes are compared."));
    if (fork.share_with_choice() < 0.5) {
      card.add_notes(
          absl::StrFormat("%s only %.0f %% of the units are like ones that went another way. If an input is "
                          "set once the route is chosen, leave it out with --ignore.",
                          place, 100 * fork.share_with_choice()));
    }
  }
  if (details.settings().method() == v1::METHOD_CLASSES ||
      details.settings().criterion() == v1::SPLIT_CRITERION_FORCE)
    card.add_notes(
        "The paper's tree is here for comparison; on simulated plants the default recommends far better.");
  card.add_notes(
      "Gains suppose that the operators chose by nothing that the inputs lack. Only some routing at random "
      "can show that.");
}

common::v1::ModelCard CardOf(const History& history, double gain_in_use, const std::string& source) {
  const v1::RouteCard& details = history.card;
  const v1::RouteSettings& settings = details.settings();
  const ForkOptions options = OptionsOf(settings);
  common::v1::ModelCard card;
  card.set_method(options.on_classes ? "class tree" : "policy tree");
  card.set_data(absl::StrCat(details.units_used(), " of ", Counted(details.units_read(), "unit"), " in ",
                             Counted(details.rows_read(), "row"), " from ", source,
                             "; each was scored by models that had not seen its group"));
  card.mutable_settings()->insert(
      {{"criterion", options.tree.criterion == Criterion::kForce ? "force" : "gini"},
       {"search", options.tree.search == Search::kAutomatic ? "automatic" : EnumWord(settings.search())},
       {"p_min", absl::StrCat(options.tree.p_min)},
       {"k_min", absl::StrCat(options.tree.k_min)},
       {"max_depth", absl::StrCat(options.tree.most_depth)},
       {"max_terms", absl::StrCat(options.tree.most_terms)}});
  card.set_seed(settings.seed());
  card.set_baseline("current practice: the routes that the operators chose");
  card.set_device("cpu");
  using model_registry::AddScore;
  AddScore(card, "gain of the advice given", gain_in_use, 0);
  AddScore(card, "gain of the learnt rules", details.gain().value(), 0);
  AddScore(card, "lower end of its 95 % interval", details.gain().lower());
  AddScore(card, "upper end of its 95 % interval", details.gain().upper());
  AddScore(card, "effective sample size", details.gain().effective_units());
  card.mutable_notes()->Assign(history.cautions.begin(), history.cautions.end());
  AddNotes(details, card);
  card.mutable_details()->PackFrom(details);
  return card;
}

}  // namespace

absl::Status RunTraining(datasets::Stores& stores, jobs::JobRun& run) {
  v1::RouteSettings settings;
  ASSIGN_OR_RETURN(auto rows, datasets::TrainingRows::Load(stores, run, settings, datasets::AlwaysInPercent));
  run.Report(0, "finding the plant");
  ASSIGN_OR_RETURN(History history, History::Read(rows.frame, settings, rows.learnt.dataset_rows()));
  // New rows are what is counted, and a log has several for each unit.
  const double rows_a_unit =
      IsLog(settings) ? std::max(1.0, 1.0 * rows.learnt.dataset_rows() / history.card.units_read()) : 1;
  rows.learnt.set_retrain_after(std::min(1e9, std::round(RetrainAfter(settings) * rows_a_unit)));
  std::vector<int> first_rows;
  first_rows.reserve(history.units.size());
  for (const Unit& unit : history.units) first_rows.push_back(std::ranges::min(unit.rows));
  const std::vector<bool> held = rows.ForTheContest(first_rows, history.groups);
  history.card.set_units_used(std::ranges::count(held, false));

  ASSIGN_OR_RETURN(std::vector<Problem> problems, MakeProblems(rows.frame, history, held));
  ASSIGN_OR_RETURN(const Solution solution,
                   Solve(history, std::move(problems), [&](double done, const v1::Fork& next) {
                     run.Report(done, absl::StrCat("learning the fork ", next.place()));
                   }));
  const std::string bytes = SaveRouteModel(history.card, solution.models, rows.learnt);
  return rows.Publish(
      stores, run, bytes, CardOf(history, solution.gain_in_use, rows.source),
      [&](model_registry::Contest& contest) { return Compare(rows, history, held, bytes, contest); });
}

}  // namespace tundish::route
