import type { DescMessage, Message, MessageJsonType, MessageShape } from "@bufbuild/protobuf";
import type { Any, Timestamp } from "@bufbuild/protobuf/wkt";

/**
 * A message as the gateway prints it. The generated JSON type has the values but makes every field optional;
 * the generated shape knows which fields can really be absent.
 */
export type Printed<Schema extends DescMessage> = Value<MessageShape<Schema>, MessageJsonType<Schema>>;

type Value<Shape, Json> = [Shape] extends [(infer Item)[]]
  ? Value<Item, Json extends (infer JsonItem)[] ? JsonItem : never>[]
  : [Shape] extends [Any | Timestamp]
    ? Json
    : [Shape] extends [Message]
      ? Fields<Shape, Json>
      : number extends Json
        ? number
        : [Shape] extends [Record<string, number>]
          ? Shape
          : Json;

type Fields<Shape, Json> = {
  [Key in keyof Shape as Key extends keyof Json ? Key : never]: Value<
    NonNullable<Shape[Key]>,
    NonNullable<Json[Key & keyof Json]>
  >;
};
