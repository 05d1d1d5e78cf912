import type { ComponentType } from "preact";
import { CausesPage } from "../pages/causes/CausesPage";
import { ExplorePage } from "../pages/explore/ExplorePage";
import { ImportPage } from "../pages/import/ImportPage";
import { BatchPage } from "../pages/property/BatchPage";
import { CardPage } from "../pages/property/card/CardPage";
import { CoilPage } from "../pages/property/coil/CoilPage";
import { LabPage } from "../pages/property/lab/LabPage";
import { MetallurgyPage } from "../pages/property/MetallurgyPage";
import { SpecificationsPage } from "../pages/property/SpecificationsPage";
import { SheetPage } from "../pages/property/train/SheetPage";
import { TrainPage } from "../pages/train/TrainPage";

export interface Page {
  path: string;
  title: string;
  Component: ComponentType;
}

interface Area {
  title: string;
  /** The parameter that stays in the links between its pages. */
  subject: string;
  pages: [Page, ...Page[]];
}

/** In the order of the menus. The very first page is the home page. */
export const areas: [Area, ...Area[]] = [
  {
    title: "Defects",
    subject: "graph",
    pages: [
      { path: "causes", title: "Root causes", Component: CausesPage },
      { path: "explore", title: "Explore", Component: ExplorePage },
      { path: "import", title: "Import", Component: ImportPage },
      { path: "train", title: "Train", Component: TrainPage },
    ],
  },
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
];
