#pragma once

#include "tools/cli/context.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::cli {

// Diagnoses the request's one case with its reasons, and prints that. A case with an error is a failure.
absl::Status PrintDiagnosis(const Context& context, diagnosis::v1::DiagnoseRequest request);

}  // namespace tundish::cli
