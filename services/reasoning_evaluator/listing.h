// The answer to ListRules.
#pragma once

#include "services/reasoning_evaluator/applied_rules.h"

namespace tundish::reasoning_evaluator {

// Its text, sentence, parts and kind.
void Describe(const snapshot::Snapshot& graph, const rules::AnyRule& rule, v1::Rule& described);

absl::Status AnswerListing(const Call& call, const AppliedRules& applied, const v1::ListRulesRequest& request,
                           v1::ListRulesResponse& response);

}  // namespace tundish::reasoning_evaluator
