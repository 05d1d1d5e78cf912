import type * as documents from "../../../generated/tundish/graph/v1/documents_pb";
import type { FusionService } from "../../../generated/tundish/graph/v1/fusion_pb";
import type * as graphs from "../../../generated/tundish/graph/v1/graph_service_pb";
import type * as mappings from "../../../generated/tundish/graph/v1/mappings_pb";
import type * as ontologies from "../../../generated/tundish/graph/v1/ontology_pb";
import type * as questions from "../../../generated/tundish/graph/v1/questions_pb";
import type * as resources from "../../../generated/tundish/graph/v1/resources_pb";
import type * as reviews from "../../../generated/tundish/graph/v1/review_pb";
import { type Query, useQuery } from "../../api/hooks";
import type { Printed } from "../../api/printed";
import { allPages, modelsOf, Service } from "../../api/services";

export const review = new Service<typeof reviews.ReviewService.method>("graph", "ReviewService");
export const fusion = new Service<typeof FusionService.method>("graph", "FusionService");
export const ontology = new Service<typeof ontologies.OntologyService.method>("graph", "OntologyService");
export const mapping = new Service<typeof mappings.MappingService.method>("graph", "MappingService");
export const texts = new Service<typeof documents.DocumentService.method>("graph", "DocumentService");
export const asking = new Service<typeof questions.QuestionService.method>("graph", "QuestionService");

/** The names of the text models that have a live version. */
export const useTextModels = (): Query<string[]> =>
  useQuery([], (signal) =>
    allPages(
      (paging) => modelsOf("graph").call("listModelVersions", paging, signal),
      ({ versions }) => versions.filter(({ live }) => live).map(({ model }) => model),
    ),
  );

export type Answer = Printed<typeof questions.AskResponseSchema>;
export type Basis = Printed<typeof resources.BasisSchema>;
export type ColumnRule = graphs.ColumnRuleJson;
export type Decision = reviews.DecisionJson;
export type DocumentReport = Printed<typeof documents.DocumentReportSchema>;
export type IssueKind = ontologies.IssueKindJson;

export type Ontology = Printed<typeof resources.OntologySchema>;
export type Origin = resources.OriginJson;
export type ProposalCounts = Printed<typeof reviews.ProposalCountsSchema>;
export type ProposedFact = reviews.ProposedFactJson;
export type ReviewItem = Printed<typeof reviews.ReviewItemSchema>;
export type ReviewState = reviews.ReviewStateJson;
export type Sentence = Printed<typeof documents.SentenceSchema>;
export type TextScores = Printed<typeof documents.EvaluateTextModelResponseSchema>;
