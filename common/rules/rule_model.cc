#include "common/rules/rule_model.h"

#include "common/base/status.h"
#include "common/base/stored_format.h"
#include "common/links/stored_data.h"
#include "common/rules/rule_set.pb.h"

namespace tundish::rules {
namespace {

constexpr int kFormatVersion = 1;

}  // namespace

absl::StatusOr<std::shared_ptr<const RuleModel>> RuleModel::Load(std::string_view bytes) {
  ASSIGN_OR_RETURN(const auto stored, ParseStored<stored::Model>(bytes, kFormatVersion));
  auto model = std::make_shared<RuleModel>();
  model->graph_revision = stored.graph_revision();
  ASSIGN_OR_RETURN(model->data, links::LoadLinkData(stored.data()));
  ASSIGN_OR_RETURN(model->set,
                   RuleSet::Load(stored.rules(), model->data.entities.size(), model->data.relations.size()));
  return model;
}

RuleSet RuleModel::For(const links::LinkData& other) const {
  const auto numbers = [](const links::Names& from, const links::Names& to) {
    std::vector<int32_t> found;
    for (const std::string& name : from.all()) found.push_back(to.Find(name).value_or(-1));
    return found;
  };
  return set.Renumbered(numbers(data.entities, other.entities), numbers(data.relations, other.relations),
                        other.relations.size());
}

std::string RuleModel::Save(int graph_revision, const links::LinkData& data, const RuleSet& set) {
  stored::Model stored;
  stored.set_format_version(kFormatVersion);
  stored.set_graph_revision(graph_revision);
  stored.set_data(links::SaveLinkData(data));
  stored.set_rules(set.Save());
  return stored.SerializeAsString();
}

}  // namespace tundish::rules
