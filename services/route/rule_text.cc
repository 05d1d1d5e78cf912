#include "services/route/rule_text.h"

namespace tundish::route {
namespace {

std::string Number(double number) {
  return absl::StrCat(number < 0 ? "−" : "", absl::StrFormat("%.10g", std::abs(number)));
}

struct Condition {
  const Split* split;
  bool above;
};

// A later split lies inside the earlier ones, so of two on the same column and side it is the tighter.
bool Implies(const Condition& later, const Condition& earlier, std::span<const Feature> features) {
  if (later.split->terms.size() > 1 || earlier.split->terms.size() > 1) return false;
  const Feature& one = features[later.split->terms[0].column];
  const Feature& other = features[earlier.split->terms[0].column];
  return one.input == other.input && (one.level ? later.above : later.above == earlier.above);
}

}  // namespace

std::string ConditionText(const Split& split, bool above, std::span<const Feature> features) {
  const Feature& lead = features[split.terms[0].column];
  if (split.terms.size() == 1 && lead.level)
    return absl::StrCat(lead.input, above ? " is " : " is not ", *lead.level);
  std::string text;
  for (const auto& [column, weight] : split.terms) {
    const Feature& feature = features[column];
    absl::StrAppend(
        &text,
        weight < 0     ? " − "
        : text.empty() ? ""
                       : " + ",
        std::abs(weight) == 1 ? "" : Number(std::abs(weight)) + " × ",
        feature.level ? absl::StrCat("[", feature.input, " is ", *feature.level, "]") : feature.input);
  }
  return absl::StrCat(text, above ? " > " : " ≤ ", Number(split.threshold));
}

std::vector<std::string> RuleTexts(const ObliqueTree& tree, std::span<const Feature> features) {
  std::vector<std::vector<Condition>> conditions(tree.nodes.size());
  std::vector<std::string> texts;
  texts.reserve(tree.nodes.size());
  for (size_t n = 0; n < tree.nodes.size(); ++n) {
    texts.push_back(absl::StrJoin(conditions[n], " and ", [&](std::string* text, const Condition& condition) {
      *text += ConditionText(*condition.split, condition.above, features);
    }));
    const ObliqueTree::Node& node = tree.nodes[n];
    if (node.is_leaf()) continue;
    for (const bool above : {false, true}) {
      std::vector<Condition>& own = conditions[above ? node.above : node.below] = conditions[n];
      std::erase_if(
          own, [&](const Condition& earlier) { return Implies({&node.split, above}, earlier, features); });
      own.push_back({&node.split, above});
    }
  }
  return texts;
}

}  // namespace tundish::route
