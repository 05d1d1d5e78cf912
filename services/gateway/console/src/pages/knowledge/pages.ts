import type { Area } from "../../shell/pages";
import { AskPage } from "./AskPage";
import { ChecksPage } from "./ChecksPage";
import { DocumentsPage } from "./documents/DocumentsPage";
import { OntologyPage } from "./OntologyPage";
import { ReviewPage } from "./review/ReviewPage";
import { TextModelsPage } from "./TextModelsPage";

export const knowledgeAreas: Area[] = [
  {
    title: "Knowledge",
    subject: "graph",
    pages: [
      { path: "ask", title: "Ask", Component: AskPage },
      { path: "review", title: "Review", Component: ReviewPage },
      { path: "documents", title: "Documents", Component: DocumentsPage },
      { path: "checks", title: "Checks", Component: ChecksPage },
      { path: "ontology", title: "Ontology", Component: OntologyPage },
      { path: "text-models", title: "Text models", Component: TextModelsPage },
    ],
  },
];
