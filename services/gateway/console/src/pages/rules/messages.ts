import type * as rules from "../../../generated/tundish/reasoning_evaluator/v1/reasoning_evaluator_pb";
import type { Printed } from "../../api/printed";

export const evaluator = "reasoning_evaluator";

export type Proof = Printed<typeof rules.ProofSchema>;
export type ProvedAnswer = Printed<typeof rules.ProvedAnswerSchema>;
export type Rule = Printed<typeof rules.RuleSchema>;
export type RulePredictions = Printed<typeof rules.PredictByRulesResponseSchema>;
export type RuleSetCard = Printed<typeof rules.RuleSetCardSchema>;
export type RuleFilter = rules.ListRulesRequestJson;
export type RuleState = rules.RuleStateJson;
