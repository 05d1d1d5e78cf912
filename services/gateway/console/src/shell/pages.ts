import type { ComponentType } from "preact";
import { CausesPage } from "../pages/causes/CausesPage";
import { CasesPage } from "../pages/diagnosis/CasesPage";
import { CasePage } from "../pages/diagnosis/case/CasePage";
import { DiagnosisCardPage } from "../pages/diagnosis/DiagnosisCardPage";
import { FailureCardPage } from "../pages/diagnosis/failure/FailureCardPage";
import { FleetPage } from "../pages/diagnosis/failure/FleetPage";
import { HistoriesPage } from "../pages/diagnosis/failure/HistoriesPage";
import { ReadingsPage } from "../pages/diagnosis/failure/ReadingsPage";
import { KnowledgePage } from "../pages/diagnosis/train/KnowledgePage";
import { VibrationPage } from "../pages/diagnosis/vibration/VibrationPage";
import { ExplorePage } from "../pages/explore/ExplorePage";
import { HomePage } from "../pages/home/HomePage";
import { ImportPage } from "../pages/import/ImportPage";
import { knowledgeAreas } from "../pages/knowledge/pages";
import { AuditPage } from "../pages/operations/AuditPage";
import { StoragePage } from "../pages/operations/StoragePage";
import { BatchPage } from "../pages/property/BatchPage";
import { CardPage } from "../pages/property/card/CardPage";
import { CoilPage } from "../pages/property/coil/CoilPage";
import { LabPage } from "../pages/property/lab/LabPage";
import { MetallurgyPage } from "../pages/property/MetallurgyPage";
import { SpecificationsPage } from "../pages/property/SpecificationsPage";
import { SheetPage } from "../pages/property/train/SheetPage";
import { ReferencePage } from "../pages/reference/ReferencePage";
import { FinishedPage } from "../pages/route/FinishedPage";
import { HistoryPage } from "../pages/route/HistoryPage";
import { PlantPage } from "../pages/route/PlantPage";
import { RouteCardPage } from "../pages/route/RouteCardPage";
import { UnitPage } from "../pages/route/UnitPage";
import { UnitsPage } from "../pages/route/UnitsPage";
import { RulesPage } from "../pages/rules/RulesPage";
import { TrainPage } from "../pages/train/TrainPage";
import { AssociationsPage } from "../pages/units/AssociationsPage";
import { TracePage } from "../pages/units/TracePage";
import { UnitImportPage } from "../pages/units/UnitImportPage";
import { OneUnitPage } from "../pages/units/unit/OneUnitPage";

export interface Page {
  path: string;
  title: string;
  Component: ComponentType;
}

export interface Area {
  title: string;
  /** The parameter that stays in the links between its pages. */
  subject: string;
  pages: [Page, ...Page[]];
}

/** In the order of the menus. The very first page is the home page. */
export const areas: [Area, ...Area[]] = [
  { title: "Home", subject: "", pages: [{ path: "home", title: "Home", Component: HomePage }] },
  {
    title: "Units",
    subject: "id",
    pages: [
      { path: "units/unit", title: "One unit", Component: OneUnitPage },
      { path: "units/trace", title: "Trace", Component: TracePage },
      { path: "units/associations", title: "Associations", Component: AssociationsPage },
      { path: "units/import", title: "Import", Component: UnitImportPage },
    ],
  },
  {
    title: "Defects",
    subject: "graph",
    pages: [
      { path: "causes", title: "Root causes", Component: CausesPage },
      { path: "explore", title: "Explore", Component: ExplorePage },
      { path: "import", title: "Import", Component: ImportPage },
      { path: "train", title: "Train", Component: TrainPage },
      { path: "rules", title: "Rules", Component: RulesPage },
    ],
  },
  ...knowledgeAreas,
  {
    title: "Properties",
    subject: "model",
    pages: [
      { path: "property/coil", title: "One coil", Component: CoilPage },
      { path: "property/batch", title: "Batch", Component: BatchPage },
      { path: "property/model", title: "Model card", Component: CardPage },
      { path: "property/specifications", title: "Specifications", Component: SpecificationsPage },
      { path: "property/lab", title: "Lab results", Component: LabPage },
      { path: "property/train", title: "Train", Component: SheetPage },
      { path: "property/metallurgy", title: "Metallurgy", Component: MetallurgyPage },
    ],
  },
  {
    title: "Diagnosis",
    subject: "model",
    pages: [
      { path: "diagnosis/case", title: "Diagnose", Component: CasePage },
      { path: "diagnosis/vibration", title: "Vibration", Component: VibrationPage },
      { path: "diagnosis/batch", title: "Batch", Component: CasesPage },
      { path: "diagnosis/model", title: "Model card", Component: DiagnosisCardPage },
      { path: "diagnosis/train", title: "Train", Component: KnowledgePage },
    ],
  },
  {
    title: "Failures",
    subject: "model",
    pages: [
      { path: "failure/fleet", title: "Fleet", Component: FleetPage },
      { path: "failure/readings", title: "Readings", Component: ReadingsPage },
      { path: "failure/model", title: "Model card", Component: FailureCardPage },
      { path: "failure/train", title: "Train", Component: HistoriesPage },
    ],
  },
  {
    title: "Routes",
    subject: "model",
    pages: [
      { path: "route/plant", title: "Plant", Component: PlantPage },
      { path: "route/unit", title: "One unit", Component: UnitPage },
      { path: "route/batch", title: "Batch", Component: UnitsPage },
      { path: "route/model", title: "Model card", Component: RouteCardPage },
      { path: "route/finished", title: "Finished units", Component: FinishedPage },
      { path: "route/train", title: "Train", Component: HistoryPage },
    ],
  },
  {
    title: "Operations",
    subject: "service",
    pages: [
      { path: "operations/audit", title: "Audit trail", Component: AuditPage },
      { path: "operations/storage", title: "Versions and datasets", Component: StoragePage },
    ],
  },
  { title: "API", subject: "", pages: [{ path: "api", title: "API reference", Component: ReferencePage }] },
];
