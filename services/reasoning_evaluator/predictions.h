// The answer to PredictByRules.
#pragma once

#include "services/reasoning_evaluator/applied_rules.h"

namespace tundish::reasoning_evaluator {

absl::Status AnswerQueries(const Call& call, const AppliedRules& applied,
                           const v1::PredictByRulesRequest& request, v1::PredictByRulesResponse& response);

}  // namespace tundish::reasoning_evaluator
