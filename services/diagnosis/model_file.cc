#include "services/diagnosis/model_file.h"

#include "common/base/stored_format.h"
#include "services/diagnosis/model_file.pb.h"

namespace tundish::diagnosis {
namespace {

constexpr int kFormatVersion = 1;

}  // namespace

std::string SealModel(ModelKind kind, std::string body, const datasets::stored::Learnt& learnt) {
  stored::ModelFile file;
  file.set_format_version(kFormatVersion);
  file.set_kind(static_cast<int>(kind));
  file.set_body(std::move(body));
  file.set_learnt(learnt.SerializeAsString());
  return file.SerializeAsString();
}

model_registry::LiveModels::Loader LoaderOf(std::map<ModelKind, BodyLoader> loaders) {
  return [loaders = std::move(loaders)](
             std::string_view bytes) -> absl::StatusOr<std::shared_ptr<const model_registry::Servable>> {
    ASSIGN_OR_RETURN(const auto file, ParseStored<stored::ModelFile>(bytes, kFormatVersion));
    const auto loader = loaders.find(static_cast<ModelKind>(file.kind()));
    if (loader == loaders.end())
      return FailedPrecondition("a newer Tundish wrote it, as a model of kind ", file.kind());
    ASSIGN_OR_RETURN(std::shared_ptr<datasets::LearntModel> model, loader->second(file.body()));
    if (!model->learnt.ParseFromString(file.learnt())) return absl::DataLossError("it is damaged");
    return model;
  };
}

}  // namespace tundish::diagnosis
