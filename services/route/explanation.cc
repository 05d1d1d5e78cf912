#include "services/route/explanation.h"

#include "services/route/settings.h"

namespace tundish::route {
namespace {

std::string ObjectionTo(const Decision& decision, int route) {
  if (!Has(decision.open, route)) return "it is closed, or the way on from it is";
  const int objection = decision.advice.objections[route];
  if (objection == Practice::kCarried) return "";
  if (objection == Practice::kHardlyEver) return "it has hardly ever carried such a unit";
  const Feature& feature = decision.fork->encoder.features()[objection];
  const Practice& practice = decision.fork->model.practice;
  const bool is_above = decision.x(0, objection) > practice.highest(route, objection);
  if (feature.level)
    return absl::StrCat("it has carried no unit whose ", feature.input, is_above ? " is " : " is not ",
                        *feature.level);
  return absl::StrCat("it has carried no unit with ", feature.input, is_above ? " above " : " below ",
                      AsWritten((is_above ? practice.highest : practice.lowest)(route, objection)));
}

void DescribeRoute(const RouteModel& model, const Decision& decision, int route, v1::RouteOption& option) {
  const Advice& advice = decision.advice;
  const v1::RouteSettings& settings = model.card.settings();
  option.set_route(model.plant.names()[decision.fork->routes[route]]);
  option.set_objection(ObjectionTo(decision, route));
  option.set_chance(advice.chances[route]);
  if (advice.objections[route] != Practice::kCarried || !decision.strangeness.empty()) return;
  if (settings.good().column().empty()) {
    option.set_expected(SignOf(settings) * advice.expected[route] + 0.0);
    option.mutable_class_probabilities()->Add(advice.class_probabilities.row(route).begin(),
                                              advice.class_probabilities.row(route).end());
  } else {
    // The outcome is itself the probability of a class, and no history makes that certain.
    option.set_expected(std::clamp(advice.expected[route], 0.005F, 0.995F));
    option.add_class_probabilities(1 - option.expected());
    option.add_class_probabilities(option.expected());
  }
  const bool reject_is_not_good = !settings.good().column().empty() && settings.reject().column().empty();
  option.set_reject_risk(reject_is_not_good ? 1 - option.expected() : advice.reject_risks[route]);
}

double GainOverOperators(const v1::Decision& message, const Advice& advice) {
  double chances = 0, expected = 0;
  for (int route = 0; route < message.options_size(); ++route) {
    if (!message.options(route).objection().empty()) continue;
    chances += advice.chances[route] + 1e-9;
    expected += (advice.chances[route] + 1e-9) * (advice.expected[advice.route] - advice.expected[route]);
  }
  return expected / chances;
}

// Near a rule's edge, another route's expected outcome may be a little higher.
std::string Rivals(const v1::Decision& message, const Advice& advice) {
  std::string text;
  for (int route = 0; route < message.options_size(); ++route) {
    if (message.options(route).objection().empty() && advice.expected[route] > advice.expected[advice.route])
      absl::StrAppend(&text, " ", message.options(route).route(), " would do about as well.");
  }
  return text;
}

std::string WhyOf(const RouteModel& model, const Decision& decision, const v1::Decision& message) {
  const Advice& advice = decision.advice;
  const RouteModel::Fork& fork = *decision.fork;
  const std::string& rule = fork.rules[advice.leaf];
  switch (advice.basis) {
    case Basis::kRule:
      return absl::StrCat(message.route(), rule.empty() ? " is best as a rule" : " if ", rule, ".",
                          fork.model.policy.on_classes ? "" : Rivals(message, advice));
    case Basis::kBestExpected: {
      const v1::RouteOption& own = message.options(fork.model.policy.tree.nodes[advice.leaf].label);
      return absl::StrCat(
          "The rule says ", own.route(), rule.empty() ? "" : " (if ", rule, rule.empty() ? "" : ")", ", but ",
          own.objection().empty()
              ? absl::StrCat("for this unit ", message.route(), " is expected to do clearly better.")
              : absl::StrCat(own.objection(), ". Of the routes on offer, ", message.route(),
                             " is expected to do best."));
    }
    case Basis::kNotEnoughEvidence:
      return absl::StrCat(
          "The usual route for such a unit: not enough evidence that other choices gain. The held-out gain "
          "is ",
          GainText(model.card.forks(fork.index).gain()), ".");
    default:
      return absl::StrCat(
          "The usual route, since history cannot tell: ",
          decision.strangeness.empty() ? "no open route has carried such a unit" : decision.strangeness, ".");
  }
}

}  // namespace

void Explain(const RouteModel& model, const Decision& decision, v1::Decision& message) {
  constexpr std::array kBases = {v1::BASIS_RULE, v1::BASIS_BEST_EXPECTED, v1::BASIS_NOT_ENOUGH_EVIDENCE,
                                 v1::BASIS_UNLIKE_HISTORY};
  const v1::Fork& fork = model.card.forks(decision.fork->index);
  const Advice& advice = decision.advice;
  message.set_fork(fork.aggregate());
  message.set_fork_index(decision.fork->index);
  message.set_route(fork.routes(advice.route).name());
  message.set_basis(kBases[static_cast<int>(advice.basis)]);
  for (int route = 0; route < fork.routes_size(); ++route)
    DescribeRoute(model, decision, route, *message.add_options());
  for (const int input : decision.assumed) message.add_assumed(fork.inputs(input).name());
  message.set_why(WhyOf(model, decision, message));
  if (advice.basis != Basis::kRule && advice.basis != Basis::kBestExpected) return;
  message.set_leaf(advice.leaf);
  message.set_gain(GainOverOperators(message, advice));
}

std::string GainText(const v1::Gain& gain) {
  return absl::StrFormat("%+.3g (95 %% interval %+.3g to %+.3g, effective sample %.0f)", gain.value(),
                         gain.lower(), gain.upper(), gain.effective_units());
}

}  // namespace tundish::route
