import { ApiError } from "../../api/http";

/** A text file's content, gzipped or not. Its encoding is not guessed. */
export async function textOf(file: File): Promise<string> {
  const bytes = file.name.endsWith(".gz") ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await new Response(bytes).arrayBuffer());
  } catch {
    throw new ApiError("INVALID_ARGUMENT", `${file.name} is not plain text in UTF-8; save it as that.`);
  }
}
