// The recorded facts from which a rule derives a fact.
#pragma once

#include "services/reasoning_evaluator/applied_rules.h"

namespace tundish::reasoning_evaluator {

// Adds the proof of `fact` by the rule, unless no path that passes each entity once is found.
void AddProof(const AppliedRules& applied, const rules::AnyRule& rule, float confidence, links::Triple fact,
              google::protobuf::RepeatedPtrField<v1::Proof>& proofs);

// Proofs of recorded facts, from a short search.
void AddExamples(const AppliedRules& applied, const ListedRule& listed, int count, v1::Rule& rule);

}  // namespace tundish::reasoning_evaluator
