import type { ComponentType } from "preact";
import { CausesPage } from "../pages/causes/CausesPage";
import { ExplorePage } from "../pages/explore/ExplorePage";
import { ImportPage } from "../pages/import/ImportPage";
import { TrainPage } from "../pages/train/TrainPage";

export interface Page {
  path: string;
  title: string;
  Component: ComponentType;
}

/** In the order of the menu. The first is the home page. */
export const pages: [Page, ...Page[]] = [
  { path: "causes", title: "Root causes", Component: CausesPage },
  { path: "explore", title: "Explore", Component: ExplorePage },
  { path: "import", title: "Import", Component: ImportPage },
  { path: "train", title: "Train", Component: TrainPage },
];
