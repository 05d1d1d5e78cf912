import type { DescMessage, MessageJsonType } from "@bufbuild/protobuf";
import type { AccessService } from "../../generated/tundish/common/v1/access_pb";
import type { DatasetService } from "../../generated/tundish/common/v1/datasets_pb";
import type { JobService } from "../../generated/tundish/common/v1/jobs_pb";
import type { ModelService } from "../../generated/tundish/common/v1/models_pb";
import type { DiagnosisService } from "../../generated/tundish/diagnosis/v1/diagnosis_pb";
import type { FailureService } from "../../generated/tundish/diagnosis/v1/failure_pb";
import type { UnitCauseService } from "../../generated/tundish/diagnosis/v1/unit_causes_pb";
import type { VibrationService } from "../../generated/tundish/diagnosis/v1/vibration_pb";
import type { GraphService } from "../../generated/tundish/graph/v1/graph_service_pb";
import type { UnitService } from "../../generated/tundish/graph/v1/units_pb";
import type { LinkPredictionService } from "../../generated/tundish/link_prediction/v1/link_prediction_pb";
import type { PropertyService } from "../../generated/tundish/property/v1/property_pb";
import type { RuleService } from "../../generated/tundish/reasoning_evaluator/v1/reasoning_evaluator_pb";
import type { RouteService } from "../../generated/tundish/route/v1/route_pb";
import { postFile, postJson, type Upload } from "./http";
import type { Printed } from "./printed";

type Methods = Record<string, { input: DescMessage; output: DescMessage }>;

/** Hands a file to the browser. */
export function save(content: Blob, fileName: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One service of one process, typed by its descriptor. */
export class Service<M extends Methods> {
  constructor(
    private readonly process: string,
    private readonly service: string,
  ) {}

  async call<Name extends keyof M & string>(
    method: Name,
    request: MessageJsonType<M[Name]["input"]>,
    signal?: AbortSignal,
  ): Promise<Printed<M[Name]["output"]>> {
    return (await postJson(this.path("api", method), request, signal)).json();
  }

  async upload<Name extends keyof M & string>(
    method: Name,
    request: MessageJsonType<M[Name]["input"]>,
    upload: Upload,
    signal?: AbortSignal,
  ): Promise<Printed<M[Name]["output"]>> {
    return (await postFile(this.path("upload", method), upload, request, signal)).json();
  }

  /** Hands the answer to the browser as a CSV file. */
  async download<Name extends keyof M & string>(
    method: Name,
    request: MessageJsonType<M[Name]["input"]>,
    fileName: string,
    upload?: Upload,
  ): Promise<void> {
    const response = await (upload
      ? postFile(this.path("upload", method), { ...upload, format: "csv" }, request)
      : postJson(this.path("download", method), request));
    save(await response.blob(), fileName);
  }

  private path(transfer: string, method: string): string {
    return `/${transfer}/${this.process}/${this.service}/${method.charAt(0).toUpperCase()}${method.slice(1)}`;
  }
}

export const graphs = new Service<typeof GraphService.method>("graph", "GraphService");
export const units = new Service<typeof UnitService.method>("graph", "UnitService");
export const links = new Service<typeof LinkPredictionService.method>(
  "link_prediction",
  "LinkPredictionService",
);
export const rules = new Service<typeof RuleService.method>("reasoning_evaluator", "RuleService");

export const properties = new Service<typeof PropertyService.method>("property", "PropertyService");
export const diagnoses = new Service<typeof DiagnosisService.method>("diagnosis", "DiagnosisService");
export const failures = new Service<typeof FailureService.method>("diagnosis", "FailureService");
export const unitCauses = new Service<typeof UnitCauseService.method>("diagnosis", "UnitCauseService");
export const routes = new Service<typeof RouteService.method>("route", "RouteService");
export const vibrations = new Service<typeof VibrationService.method>("diagnosis", "VibrationService");

export const datasetsOf = (process: string): Service<typeof DatasetService.method> =>
  new Service(process, "DatasetService");
export const accessOf = (process: string): Service<typeof AccessService.method> =>
  new Service(process, "AccessService");
export const jobsOf = (process: string): Service<typeof JobService.method> =>
  new Service(process, "JobService");
export const modelsOf = (process: string): Service<typeof ModelService.method> =>
  new Service(process, "ModelService");

/** The items on all pages of a list. */
export async function allPages<Page extends { nextPageToken: string }, Item>(
  load: (paging: { pageSize: number; pageToken: string }) => Promise<Page>,
  itemsOf: (page: Page) => Item[],
): Promise<Item[]> {
  const all: Item[] = [];
  let pageToken = "";
  do {
    const page = await load({ pageSize: 1000, pageToken });
    all.push(...itemsOf(page));
    pageToken = page.nextPageToken;
  } while (pageToken);
  return all;
}

/** The revision to ask for so that users see their own writes, or 0 while `graph` cannot say. */
export function latestRevision(graph: string): Promise<number> {
  // A service that hangs must not hold up answers that do not need it.
  return graphs.call("getGraph", { graph }, AbortSignal.timeout(5000)).then(
    (answer) => answer.graph?.revision ?? 0,
    () => 0,
  );
}
