#include "services/link_prediction/link_model.h"

#include "common/base/status.h"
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
  ASSIGN_OR_RETURN(*stored.mutable_scorer(), model.scorer->Save());
  return stored.SerializeAsString();
}

absl::StatusOr<std::shared_ptr<const LinkModel>> LoadLinkModel(std::string_view bytes) {
  StoredModel stored;
  if (!stored.ParseFromString(bytes) || stored.format_version() < 1) return Damaged();
  if (stored.format_version() > kFormatVersion || stored.method() != kKgtbrn) {
    return FailedPrecondition("a newer Tundish stored this model (method ", Quoted(stored.method()),
                              ", format ", stored.format_version(), "); upgrade this one");
  }
  auto model = std::make_shared<LinkModel>();
  model->method = stored.method();
  model->graph_revision = stored.graph_revision();
  model->caution = stored.caution();
  ASSIGN_OR_RETURN(model->data, links::LoadLinkData(stored.data()));
  ASSIGN_OR_RETURN(model->scorer, kgtbrn::Load(stored.scorer(), model->data));
  return model;
}

}  // namespace tundish::link_prediction
