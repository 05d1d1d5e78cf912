#include "services/route/fork_storage.h"

#include "common/base/status.h"

namespace tundish::route {
namespace {

// Gives `visit` the name and the floats of each member, once it has the size that it must have.
void VisitFloats(ForkModel& model, const ForkShape& shape,
                 absl::FunctionRef<void(const char*, std::span<float>)> visit) {
  const auto matrix = [&](const char* name, auto& values, int rows, int columns) {
    values.resize(rows, columns);
    visit(name, {values.data(), static_cast<size_t>(values.size())});
  };
  const auto [inputs, routes, classes, on_classes] = shape;
  matrix("outcome.scaling.mean", model.outcome.scaling.mean, 1, inputs);
  matrix("outcome.scaling.factor", model.outcome.scaling.factor, 1, inputs);
  matrix("outcome.direction", model.outcome.direction, inputs, 1);
  matrix("outcome.lines", model.outcome.lines, routes, model.outcome.features.size());
  matrix("outcome.curves", model.outcome.curves, routes, model.outcome.features.size());
  visit("outcome.curve_share", {&model.outcome.curve_share, 1});
  visit("outcome.tree_share", {&model.outcome.tree_share, 1});
  matrix("practice.model.weights", model.practice.model.weights, routes, inputs);
  matrix("practice.model.bias", model.practice.model.bias, 1, routes);
  matrix("practice.shares", model.practice.shares, 1, routes);
  matrix("practice.least_chance", model.practice.least_chance, 1, routes);
  matrix("practice.lowest", model.practice.lowest, routes, inputs);
  matrix("practice.highest", model.practice.highest, routes, inputs);
  visit("practice.at_random", {&model.practice.at_random, 1});
  visit("policy.margin", {&model.policy.margin, 1});
  matrix("classes.weights", model.classes.weights, classes, 1 + routes);
  matrix("classes.bias", model.classes.bias, 1, classes);
  matrix("rejects.weights", model.rejects.weights, 2, 1 + routes + inputs);
  matrix("rejects.bias", model.rejects.bias, 1, 2);
  visit("least", {&model.least, 1});
  visit("most", {&model.most, 1});
}

bool IsBelow(int number, int end) { return number >= 0 && number < end; }

bool LoadTree(const stored::Fork& stored, const ForkShape& shape, ObliqueTree& tree) {
  const int columns = shape.inputs + (shape.on_classes ? shape.routes : 0);
  for (const stored::Node& own : stored.nodes()) {
    const auto follows = [&](int child) {
      return child > std::ssize(tree.nodes) && child < stored.nodes_size();
    };
    if ((own.below() != 0 && !(follows(own.below()) && follows(own.above()) && !own.columns().empty())) ||
        own.columns_size() != own.weights_size() ||
        own.values_size() != (shape.on_classes ? 1 : shape.routes) ||
        !IsBelow(own.label(), shape.on_classes ? shape.classes : shape.routes))
      return false;
    ObliqueTree::Node& node = tree.nodes.emplace_back(
        ObliqueTree::Node{.split = {.threshold = own.threshold()},
                          .below = own.below(),
                          .above = own.above(),
                          .label = own.label(),
                          .values = Vector::Map(own.values().data(), own.values_size())});
    for (int term = 0; term < own.columns_size(); ++term) {
      if (!IsBelow(own.columns(term), columns)) return false;
      node.split.terms.push_back({own.columns(term), own.weights(term)});
    }
  }
  return !tree.nodes.empty();
}

}  // namespace

stored::Fork SaveFork(ForkModel model, const ForkShape& shape) {
  stored::Fork stored;
  VisitFloats(model, shape, [&](const char* name, std::span<float> values) {
    (*stored.mutable_matrices())[name].mutable_values()->Assign(values.begin(), values.end());
  });
  for (const OutcomeModel::Feature& feature : model.outcome.features) {
    stored::Feature& own = *stored.add_features();
    own.set_shape(feature.shape);
    own.set_input(feature.input);
    own.set_other_input(feature.other_input);
    own.set_knot(feature.knot);
  }
  for (const learning::Forest& forest : model.outcome.trees) stored.add_forests(forest.Save());
  for (const ObliqueTree::Node& node : model.policy.tree.nodes) {
    stored::Node& own = *stored.add_nodes();
    for (const Split::Term& term : node.split.terms)
      own.add_columns(term.column), own.add_weights(term.weight);
    own.set_threshold(node.split.threshold);
    own.set_below(node.below);
    own.set_above(node.above);
    own.set_label(node.label);
    own.mutable_values()->Assign(node.values.begin(), node.values.end());
  }
  return stored;
}

absl::StatusOr<ForkModel> LoadFork(const stored::Fork& stored, const ForkShape& shape) {
  using Feature = OutcomeModel::Feature;
  ForkModel model{.policy = {.on_classes = shape.on_classes}};
  bool fits = shape.routes >= 2 && shape.routes <= kMaxClasses && shape.classes >= 2 &&
              LoadTree(stored, shape, model.policy.tree) &&
              (stored.forests().empty() || stored.forests_size() == shape.routes);
  for (const stored::Feature& own : stored.features()) {
    fits = fits && IsBelow(own.shape(), Feature::kProduct + 1) && IsBelow(own.input(), shape.inputs + 1) &&
           IsBelow(own.other_input(), shape.inputs + 1);
    if (fits)
      model.outcome.features.push_back(
          {static_cast<Feature::Shape>(own.shape()), own.input(), own.other_input(), own.knot()});
  }
  VisitFloats(model, shape, [&](const char* name, std::span<float> values) {
    const auto found = stored.matrices().find(name);
    fits = fits && found != stored.matrices().end() && found->second.values_size() == values.size();
    if (fits) std::ranges::copy(found->second.values(), values.begin());
  });
  if (!fits) return absl::DataLossError("a fork's model does not fit its card");
  for (const std::string& bytes : stored.forests()) {
    ASSIGN_OR_RETURN(model.outcome.trees.emplace_back(), learning::Forest::Load(bytes, shape.inputs + 1));
  }
  return model;
}

}  // namespace tundish::route
