// The kinds of model that share the process's registry, and the file around each.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/stores.h"

namespace tundish::diagnosis {

// The numbers are stored.
enum class ModelKind { kDiagnosis = 1, kFailure = 2 };

std::string SealModel(ModelKind kind, std::string body, const datasets::stored::Learnt& learnt);

using BodyLoader =
    std::function<absl::StatusOr<std::shared_ptr<datasets::LearntModel>>(std::string_view body)>;

// Reads what SealModel wrote.
model_registry::LiveModels::Loader LoaderOf(std::map<ModelKind, BodyLoader> loaders);

// The live version, which is a `Model`. Each such class says what it does in `kPurpose`.
template <typename Model>
absl::StatusOr<model_registry::LiveModel> RequireModel(datasets::Stores& stores, std::string_view name) {
  ASSIGN_OR_RETURN(model_registry::LiveModel live, stores.models.Require(name));
  if (live.If<Model>() == nullptr)
    return FailedPrecondition("model ", Quoted(name), " is not one that ", Model::kPurpose);
  return live;
}

// Fails if `name` is no name for a model, or if training a `Model` under it would replace one with another
// purpose.
template <typename Model>
absl::Status CheckNameIsFor(datasets::Stores& stores, std::string_view name) {
  RETURN_IF_ERROR(CheckIdentifier("model", name));
  const absl::StatusOr<model_registry::LiveModel> live = stores.models.Get(name);
  if (!live.ok() || !*live || live->If<Model>() != nullptr) return absl::OkStatus();
  return FailedPrecondition("there is a model ", Quoted(name), ", and it is not one that ", Model::kPurpose,
                            "; choose another name");
}

}  // namespace tundish::diagnosis
