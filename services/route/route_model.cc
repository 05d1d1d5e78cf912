#include "services/route/route_model.h"

#include "common/base/status.h"
#include "common/base/stored_format.h"
#include "services/route/fork_storage.h"
#include "services/route/rule_text.h"

namespace tundish::route {
namespace {

constexpr int kFormatVersion = 1;

ForkShape ShapeOf(const v1::RouteCard& card, int fork) {
  return {ForkEncoder(card.forks(fork)).width(), card.forks(fork).routes_size(), card.classes_size(),
          card.settings().method() == v1::METHOD_CLASSES};
}

absl::Status AddFork(const stored::Fork& stored, RouteModel& model) {
  const int index = model.forks.size();
  const v1::Fork& message = model.card.forks(index);
  const Names& names = model.plant.names();
  RouteModel::Fork& fork = model.forks.emplace_back(RouteModel::Fork{index, ForkEncoder(message)});
  ASSIGN_OR_RETURN(fork.model, LoadFork(stored, ShapeOf(model.card, index)));
  fork.model.gain_is_shown = message.gain_shown();
  fork.rules = RuleTexts(fork.model.policy.tree, TreeFeatures(message, fork.model.policy.on_classes));
  for (const v1::ForkRoute& route : message.routes()) fork.routes.push_back(names.Find(route.name()));
  const auto& columns = model.card.columns();
  for (const v1::ForkInput& input : message.inputs()) {
    const auto column = std::ranges::find(columns, input.column(), &v1::RouteColumn::name);
    fork.sources.push_back({column == columns.end() ? -1 : static_cast<int>(column - columns.begin()),
                            input.aggregate().empty() ? Names::kNone : names.Find(input.aggregate())});
  }
  const int aggregate = names.Find(message.aggregate());
  if (aggregate == Names::kNone || std::ranges::count(fork.routes, Names::kNone) > 0)
    return absl::DataLossError("a fork is not in its plant");
  model.forks_at[aggregate].push_back(index);
  return absl::OkStatus();
}

}  // namespace

const RouteModel::Fork* RouteModel::ForkAt(int aggregate, std::string_view path) const {
  // For a path without a model of its own: the pooled one, or else the busiest path's.
  const auto fitness = [&](int index) {
    const v1::Fork& fork = card.forks(index);
    return std::tuple(fork.path() == path, fork.path().empty(), fork.units());
  };
  return forks_at[aggregate].empty() ? nullptr : &forks[std::ranges::max(forks_at[aggregate], {}, fitness)];
}

std::vector<Feature> TreeFeatures(const v1::Fork& fork, bool on_classes) {
  const ForkEncoder encoder(fork);
  std::vector<Feature> features = encoder.features();
  features.resize(encoder.width());
  for (int route = 0; on_classes && route < fork.routes_size(); ++route)
    features.push_back({"the route", fork.routes(route).name()});
  return features;
}

std::string SaveRouteModel(const v1::RouteCard& card, std::span<const ForkModel> models,
                           const datasets::stored::Learnt& learnt) {
  stored::Model model;
  model.set_format_version(kFormatVersion);
  model.set_card(card.SerializeAsString());
  model.set_learnt(learnt.SerializeAsString());
  for (int fork = 0; fork < models.size(); ++fork)
    *model.add_forks() = SaveFork(models[fork], ShapeOf(card, fork));
  return model.SerializeAsString();
}

absl::StatusOr<std::shared_ptr<const RouteModel>> LoadRouteModel(std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto stored, ParseStored<stored::Model>(bytes, kFormatVersion));
  auto model = std::make_shared<RouteModel>();
  if (!model->card.ParseFromString(stored.card()) || !model->learnt.ParseFromString(stored.learnt()) ||
      model->card.forks_size() != stored.forks_size())
    return absl::DataLossError("its card is damaged");
  ASSIGN_OR_RETURN(model->plant, Plant::Make(model->card.plant()));
  model->forks_at.resize(model->plant.names().size());
  for (const stored::Fork& fork : stored.forks()) RETURN_IF_ERROR(AddFork(fork, *model));
  return model;
}

}  // namespace tundish::route
