#include "services/property/property_model.h"

#include "common/base/status.h"
#include "common/base/stored_format.h"
#include "common/base/text.h"
#include "common/table/header.h"
#include "services/property/column_names.h"
#include "services/property/column_roles.h"
#include "services/property/drift.h"

namespace tundish::property {
namespace {

constexpr int kFormatVersion = 1;

// Each input's share of the permutation importance, over all targets.
std::vector<double> ImportanceOf(const TrainingSet& set, const Trained& trained) {
  std::vector<double> weights(set.inputs.size());
  for (const v1::TargetReport& target : trained.targets) {
    for (const v1::Importance& importance : target.importances()) {
      const auto input = std::ranges::find(set.inputs, importance.input(), &Input::name);
      if (input != set.inputs.end())
        weights[input - set.inputs.begin()] +=
            std::max(importance.permutation(), 0.0) / target.baseline_mae();
    }
  }
  return weights;
}

}  // namespace

absl::StatusOr<int> FindTarget(const std::vector<std::string>& targets, std::string_view name) {
  if (const auto named = Header{.names = targets}.Require(name); named.ok()) return named;
  const std::string meaning = Recognise(name).meaning;
  const auto means_it = [&](const std::string& target) {
    return !meaning.empty() && Recognise(target).meaning == meaning;
  };
  if (std::ranges::count_if(targets, means_it) == 1)
    return std::ranges::find_if(targets, means_it) - targets.begin();
  return InvalidArgument("the model does not predict ", Quoted(name),
                         "; it predicts: ", ListChoices(targets));
}

std::string IdentifierColumn(const v1::PropertyCard& card) {
  const auto found = std::ranges::find_if(card.columns(), [](const v1::ColumnReport& column) {
    return column.role() == v1::COLUMN_ROLE_IDENTIFIER &&
           (IsChosen(column) || column.reason().starts_with("an identifier"));
  });
  return found == card.columns().end() ? "" : found->name();
}

std::string SavePropertyModel(const datasets::Frame& ids, const Prepared& prepared, const Trained& trained,
                              const datasets::stored::Learnt& learnt) {
  stored::Model model;
  model.set_format_version(kFormatVersion);
  model.set_card(prepared.card.SerializeAsString());
  model.set_regressor(trained.bytes);
  model.set_learnt(learnt.SerializeAsString());
  for (const v1::TargetReport& report : trained.targets) {
    stored::Target& target = *model.add_targets();
    target.set_name(report.target());
    target.set_held_out_mae(report.scores(0).mae().value());
  }
  for (int input = 0; input < prepared.set.inputs.size(); ++input)
    *model.add_inputs() = ProfileOf(prepared.set.x, input);

  *model.mutable_past() = PastCoils::Sample(prepared.set, ImportanceOf(prepared.set, trained), [&](int row) {
    const std::string id = ids.columns().empty() ? "" : ids.columns()[0].Text(prepared.rows[row]);
    return Abbreviated(id.empty() ? ids.Where(prepared.rows[row]) : id, 200);
  });
  return model.SerializeAsString();
}

absl::StatusOr<std::shared_ptr<const PropertyModel>> LoadPropertyModel(std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto stored, ParseStored<stored::Model>(bytes, kFormatVersion));
  v1::PropertyCard card;
  if (!card.ParseFromString(stored.card())) return absl::DataLossError("its card is damaged");
  CoilEncoder encoder(card);
  ASSIGN_OR_RETURN(PastCoils past, PastCoils::Load(stored.past(), encoder.inputs(), stored.targets_size()));
  if (stored.inputs_size() != encoder.inputs().size())
    return absl::DataLossError("its profiles do not fit its inputs");
  auto model = std::make_shared<PropertyModel>(std::move(card), std::move(encoder), std::move(past));
  ASSIGN_OR_RETURN(model->regressor, Regressor::Load(stored.regressor()));
  for (const stored::Target& target : stored.targets()) {
    model->targets.push_back(target.name());
    model->held_out_maes.push_back(target.held_out_mae());
  }
  model->profiles.assign(stored.inputs().begin(), stored.inputs().end());
  if (!model->learnt.ParseFromString(stored.learnt())) return absl::DataLossError("it is damaged");
  return model;
}

}  // namespace tundish::property
