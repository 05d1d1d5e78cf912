// The reasons for a diagnosis, and what to look at next.
#pragma once

#include "common/base/call.h"
#include "services/diagnosis/diagnosis_model.h"

namespace tundish::diagnosis {

// `ranked` are the causes of `answer`, from `belief`.
absl::Status Explain(const Call& call, const DiagnosisModel& model, const Observation& seen,
                     const Belief& belief, std::span<const Chance> ranked, v1::Diagnosis& answer);

// For signs that cannot occur together: some of them that cannot, and that all are needed for it.
std::string WhyImpossible(const Call& call, const DiagnosisModel& model, Observation seen);

}  // namespace tundish::diagnosis
