#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include "common/table/table.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::property {

// The model's own name for a target that a sheet names.
using TargetNamer = absl::FunctionRef<absl::StatusOr<std::string>(std::string_view)>;

// Coils are released by these, so nothing is left out: a row or a column that cannot be read is an error.
absl::StatusOr<v1::SpecificationSet> ReadSpecifications(const Table& table, TargetNamer name_target);

}  // namespace tundish::property
