import type * as cards from "../../../generated/tundish/diagnosis/v1/card_pb";
import type * as diagnoses from "../../../generated/tundish/diagnosis/v1/diagnosis_pb";
import type * as failures from "../../../generated/tundish/diagnosis/v1/failure_pb";
import type * as vibrations from "../../../generated/tundish/diagnosis/v1/vibration_pb";
import type { Printed } from "../../api/printed";

export type CaseColumn = Printed<typeof cards.CaseColumnSchema>;
export type DiagnosisCard = Printed<typeof cards.DiagnosisCardSchema>;
export type DiagnosisSettings = cards.DiagnosisSettingsJson;
export type Catalogue = Printed<typeof diagnoses.CatalogueSchema>;
export type Cause = Printed<typeof diagnoses.CauseSchema>;
export type Diagnosis = Printed<typeof diagnoses.DiagnosisSchema>;
export type Equipment = Printed<typeof diagnoses.EquipmentSchema>;
export type RankedCause = Printed<typeof diagnoses.RankedCauseSchema>;
export type Sign = Printed<typeof diagnoses.SignSchema>;

export type FailureCard = Printed<typeof failures.FailureCardSchema>;
export type HistoryColumn = Printed<typeof failures.HistoryColumnSchema>;
export type MachineRisk = Printed<typeof failures.MachineRiskSchema>;
export type MachineTrend = Printed<typeof failures.GetMachineTrendResponseSchema>;
export type Windows = Printed<typeof failures.WindowsSchema>;

export type Spectrum = Printed<typeof vibrations.SpectrumSchema>;
export type Vibration = Printed<typeof vibrations.AnalyseVibrationResponseSchema>;
