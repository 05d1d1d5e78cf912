import { session, signOut } from "./session";

export class ApiError extends Error {
  /** `status` is the gRPC code's name, such as NOT_FOUND. */
  constructor(
    readonly status: string,
    message: string,
  ) {
    super(message);
  }
}

export const asApiError = (error: unknown): ApiError =>
  error instanceof ApiError ? error : new ApiError("UNKNOWN", String(error));

/** A name that stood between quotes in a message. */
export const unescaped = (quoted: string): string => quoted.replace(/\\(["'\\])/g, "$1");

/** The quoted names after the last colon of a message such as `no sheet "a"; there are: "b", "c"`. */
export function choicesIn(error: ApiError | undefined): string[] {
  const quoted = /"((?:[^"\\]|\\.)*)"/g;
  const list = /: ((?:"(?:[^"\\]|\\.)*"(?:, )?)+)[^"]*$/.exec(error?.message ?? "")?.[1] ?? "";
  return [...list.matchAll(quoted)].map(([, name = ""]) => unescaped(name));
}

/** A file and the way to decode it. Empty options are the defaults. */
export interface Upload {
  file: File;
  encoding: string;
  delimiter: string;
  sheet: string;
}

/** For a thing that need not exist yet. */
export function nullIfNotFound(error: unknown): null {
  if (asApiError(error).status === "NOT_FOUND") return null;
  throw error;
}

export interface Preview {
  totalRows: number;
  columns: string[];
  headerRow?: number;
  rows: { sourceRow: number; cells: string[] }[];
}

export interface Health {
  services: { process: string; serving: boolean }[];
}

async function send(path: string, request: RequestInit): Promise<Response> {
  const { token } = session.value;
  const response = await fetch(path, { ...request, headers: { Authorization: `Bearer ${token}` } }).catch(
    () => {
      throw new ApiError("UNAVAILABLE", "The gateway does not answer.");
    },
  );
  if (response.ok) return response;
  // A proxy in between answers with pages of its own.
  const { error } = await response.json().catch(() => ({}));
  const failure = new ApiError(
    error?.status ?? "UNAVAILABLE",
    error?.message ?? `HTTP status ${response.status}`,
  );
  if (failure.status === "UNAUTHENTICATED" && token === session.value.token) signOut(failure.message);
  throw failure;
}

export const postJson = (path: string, request: unknown, signal?: AbortSignal): Promise<Response> =>
  send(path, { method: "POST", body: JSON.stringify(request), signal });

export async function postFile(
  path: string,
  { file, ...options }: Upload & { format?: "csv" },
  request: unknown,
  signal?: AbortSignal,
): Promise<Response> {
  // A browser refuses to read a file that has been saved again since it was chosen.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new ApiError(
        "ABORTED",
        `${file.name} has changed or moved since it was chosen. Choose it again.`,
      );
    });
  const query = new URLSearchParams({ name: file.name, ...options, request: JSON.stringify(request) });
  return send(`${path}?${query}`, { method: "POST", body: file, signal });
}

export const preview = async (upload: Upload, signal?: AbortSignal): Promise<Preview> =>
  (await postFile("/preview", upload, {}, signal)).json();

export const health = async (signal?: AbortSignal): Promise<Health> =>
  (await send("/health", { signal })).json();

export const protocolBytes = async (signal?: AbortSignal): Promise<Uint8Array> =>
  new Uint8Array(await (await send("/tundish.binpb", { signal })).arrayBuffer());
