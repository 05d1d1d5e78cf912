// Diagnosing the rows of a call.
#pragma once

#include "common/base/call.h"
#include "common/datasets/answer_log.h"
#include "services/diagnosis/diagnosis_model.h"

namespace tundish::diagnosis {

// Fills in the diagnoses or their table, and returns the log entries of the cases that have ids.
absl::StatusOr<datasets::AnswerLog::Answers> AnswerCases(const Call& call, const DiagnosisModel& model,
                                                         const v1::DiagnoseRequest& request,
                                                         v1::DiagnoseResponse& response);

}  // namespace tundish::diagnosis
