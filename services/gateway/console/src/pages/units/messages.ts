import type * as causes from "../../../generated/tundish/diagnosis/v1/unit_causes_pb";
import type * as units from "../../../generated/tundish/graph/v1/units_pb";
import type { Printed } from "../../api/printed";

export type Unit = Printed<typeof units.UnitSchema>;
export type UnitSummary = Printed<typeof units.UnitSummarySchema>;
export type UnitCount = Printed<typeof units.UnitCountSchema>;
export type UnitCounts = Printed<typeof units.CountUnitsResponseSchema>;
export type FoundUnit = Printed<typeof units.GetUnitResponseSchema> & { unit: Unit };
export type UnitImport = Printed<typeof units.ImportUnitsResponseSchema>;
export type UnitColumnRole = units.UnitColumnRoleJson;
export type Associations = Printed<typeof units.FindAssociationsResponseSchema>;
export type CauseRanking = Printed<typeof causes.CauseRankingSchema>;
export type UnitCause = Printed<typeof causes.UnitCauseSchema>;
