import type * as access from "../../generated/tundish/common/v1/access_pb";
import type * as jobs from "../../generated/tundish/common/v1/jobs_pb";
import type * as models from "../../generated/tundish/common/v1/models_pb";
import type * as table from "../../generated/tundish/common/v1/table_pb";
import type * as graphs from "../../generated/tundish/graph/v1/graph_service_pb";
import type * as resources from "../../generated/tundish/graph/v1/resources_pb";
import type * as links from "../../generated/tundish/link_prediction/v1/link_prediction_pb";
import type { Printed } from "./printed";

export type Caller = Printed<typeof access.GetCallerResponseSchema>;
export type Job = Printed<typeof jobs.JobSchema>;
export type LossPoint = Printed<typeof jobs.LossPointSchema>;
export type ModelVersion = Printed<typeof models.ModelVersionSchema>;
export type RowProblem = Printed<typeof table.RowProblemSchema>;

export type Entity = Printed<typeof resources.EntitySchema>;
export type EntityRef = Printed<typeof resources.EntityRefSchema>;
export type Fact = Printed<typeof resources.FactSchema>;
export type Graph = Printed<typeof resources.GraphSchema>;
export type Relation = Printed<typeof resources.RelationSchema>;
export type RelationRole = resources.RelationRoleJson;
export type Source = Printed<typeof resources.SourceSchema>;
export type Triple = Printed<typeof resources.TripleSchema>;
export type ExportContent = graphs.ExportContentJson;
export type ImportReport = Printed<typeof graphs.ImportTableResponseSchema>;
export type Layout = graphs.LayoutJson;
export type Path = Printed<typeof graphs.PathSchema>;
export type Link = Printed<typeof graphs.LinkSchema>;

export type Cause = Printed<typeof links.CauseSchema>;
export type Chain = Printed<typeof links.ChainSchema>;
export type Evaluation = Printed<typeof links.EvaluationSchema>;
export type Predictions = Printed<typeof links.PredictLinksResponseSchema>;
export type Remedy = Printed<typeof links.RemedySchema>;
export type RootCauses = Printed<typeof links.FindRootCausesResponseSchema>;
