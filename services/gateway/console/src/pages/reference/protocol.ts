import {
  createFileRegistry,
  type DescEnum,
  type DescField,
  type DescFile,
  type DescMessage,
  type DescService,
  fromBinary,
  getOption,
  ScalarType,
} from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { minimum_role, Role } from "../../../generated/tundish/common/v1/access_pb";
import { protocolBytes } from "../../api/http";

export type Method = DescService["methods"][number];
export type Type = DescMessage | DescEnum;

export interface Protocol {
  services: DescService[];
  /** By a declaration's full name. */
  comments: Map<string, string>;
}

/** A comment's place is a path of field numbers and indexes in the file's descriptor. */
function readComments(file: DescFile, comments: Map<string, string>): void {
  const byPath = new Map(
    file.proto.sourceCodeInfo?.location.map(({ path, leadingComments }) => [path.join(), leadingComments]),
  );
  const note = (name: string, path: number[]): void => {
    comments.set(name, byPath.get(path.join())?.replace(/\s+/g, " ").trim() ?? "");
  };
  const noteAll = (parent: string, members: { name: string }[], path: number[]): void => {
    note(parent, path);
    for (const [index, { name }] of members.entries()) note(`${parent}.${name}`, [...path, 2, index]);
  };
  for (const [index, { typeName, proto }] of file.messages.entries())
    noteAll(typeName, proto.field, [4, index]);
  for (const [index, { typeName, values }] of file.enums.entries()) noteAll(typeName, values, [5, index]);
  for (const [index, { typeName, methods }] of file.services.entries())
    noteAll(typeName, methods, [6, index]);
}

/** From the descriptors that the gateway was built with, so that it cannot be out of date. */
export async function loadProtocol(signal: AbortSignal): Promise<Protocol> {
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, await protocolBytes(signal)));
  const files = [...registry.files].filter(({ name }) => name.startsWith("tundish/"));
  const comments = new Map<string, string>();
  for (const file of files) readComments(file, comments);
  const services = files
    .flatMap((file) => file.services)
    .sort((one, other) => one.typeName.localeCompare(other.typeName));
  return { services, comments };
}

export const roleOf = (method: Method): string =>
  (Role[getOption(method, minimum_role) || Role.ADMIN] ?? "").toLowerCase();

export function typeText(field: DescField): string {
  const scalar = (type: ScalarType | undefined): string =>
    (ScalarType[type ?? ScalarType.BYTES] ?? "").toLowerCase();
  const name = (field.message ?? field.enum)?.name ?? scalar(field.scalar);
  if (field.fieldKind === "map") return `map<${scalar(field.mapKey)}, ${name}>`;
  return `${field.fieldKind === "list" ? "repeated " : field.proto.proto3Optional ? "optional " : ""}${name}`;
}

/** The request, the response, and every type of ours that those hold. */
export function typesOf({ input, output }: Method): Type[] {
  const types = new Set<Type>([input, output]);
  for (const type of types) {
    for (const field of type.kind === "message" ? type.fields : []) {
      const held = field.message ?? field.enum;
      if (held?.typeName.startsWith("tundish.")) types.add(held);
    }
  }
  return [...types];
}
