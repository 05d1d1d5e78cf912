#include "services/link_prediction/link_model.h"

#include "common/base/status.h"
#include "common/base/stored_format.h"
#include "common/links/stored_data.h"
#include "services/link_prediction/kgtbrn/kgtbrn.h"
#include "services/link_prediction/stored_model.pb.h"

namespace tundish::link_prediction {
namespace {

constexpr int kFormatVersion = 1;

absl::Status Damaged() { return absl::DataLossError("the stored link model is damaged"); }

}  // namespace

absl::StatusOr<std::string> SaveLinkModel(const LinkModel& model) {
  StoredModel stored;
  stored.set_format_version(kFormatVersion);
  stored.set_method(model.method);
  stored.set_graph_revision(model.graph_revision);
  stored.set_caution(model.caution);
  stored.set_data(links::SaveLinkData(model.data));
  ASSIGN_OR_RETURN(*stored.mutable_network(), model.members.network->Save());
  if (model.judge) {
    stored.set_judge(model.judge->Save());
    stored.set_rules(model.members.rules.Save());
  }
  for (const blend::PathNetwork& network : model.members.path_networks) {
    ASSIGN_OR_RETURN(*stored.add_path_networks(), network.Save());
  }
  stored.set_reads_labels(model.members.reads_labels);
  for (const auto& [slope, intercept] : {model.calibration, model.relation_calibration}) {
    stored.add_calibrations(slope);
    stored.add_calibrations(intercept);
  }
  stored.mutable_plausibilities()->Assign(model.plausibilities.begin(), model.plausibilities.end());
  stored.set_facts_were_held_out(model.facts_were_held_out);
  return stored.SerializeAsString();
}

absl::StatusOr<std::shared_ptr<const LinkModel>> LoadLinkModel(std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto stored, ParseStored<StoredModel>(bytes, kFormatVersion));
  if (stored.method() != kBlend && stored.method() != kKgtbrn)
    return FailedPrecondition("a newer Tundish wrote it, with the method ", Quoted(stored.method()));
  auto model = std::make_shared<LinkModel>();
  model->method = stored.method();
  model->graph_revision = stored.graph_revision();
  model->caution = stored.caution();
  ASSIGN_OR_RETURN(model->data, links::LoadLinkData(stored.data()));
  const LinkData& data = model->data;
  blend::Members& members = model->members;
  ASSIGN_OR_RETURN(members.network, kgtbrn::Load(stored.network(), data));
  if (model->method == kBlend) {
    ASSIGN_OR_RETURN(model->judge,
                     rules::Judge::Load(stored.judge(), blend::Blend::UntrainedJudge().linear.size()));
    ASSIGN_OR_RETURN(members.rules, rules::RuleSet::Load(stored.rules(), data.seen, data.relations.size()));
  }
  for (const std::string& saved : stored.path_networks()) {
    ASSIGN_OR_RETURN(blend::PathNetwork network, blend::PathNetwork::Load(saved, data.relations.size()));
    members.path_networks.push_back(std::move(network));
  }
  members.reads_labels = stored.reads_labels();
  if (stored.calibrations_size() != 4 || stored.plausibilities_size() != data.train.size()) return Damaged();
  model->calibration = {stored.calibrations(0), stored.calibrations(1)};
  model->relation_calibration = {stored.calibrations(2), stored.calibrations(3)};
  model->plausibilities.assign(stored.plausibilities().begin(), stored.plausibilities().end());
  model->facts_were_held_out = stored.facts_were_held_out();
  return model;
}

}  // namespace tundish::link_prediction
