import type { JSX } from "preact";
import { DataTable } from "../../components/DataTable";
import { Panel } from "../../components/Panel";
import { roleNames } from "../../format";
import type { Ontology } from "./services";

type Type = Ontology["types"][number];
type Relation = Ontology["relations"][number];

/** "MEANING_PART_OF" as "part of"; nothing for the unspecified value. */
const inWords = (value: string, prefix: string): string =>
  value.endsWith("UNSPECIFIED") ? "" : value.slice(prefix.length).toLowerCase().replaceAll("_", " ");

const listed = (parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(", ");

const keyOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function attributeText({
  name,
  kind,
  unit,
  minimum,
  maximum,
  choices,
  required,
}: Type["attributes"][number]): string {
  const rules = listed([
    inWords(kind, "VALUE_KIND_"),
    unit && `in ${unit}`,
    minimum !== undefined && `from ${minimum}`,
    maximum !== undefined && `up to ${maximum}`,
    choices.join(" or "),
    required && "required",
  ]);
  return rules ? `${name} (${rules})` : name;
}

function TypeTree({ types, parent }: { types: Type[]; parent: string }): JSX.Element | null {
  const children = types.filter((type) => keyOf(type.parent) === keyOf(parent));
  if (children.length === 0) return null;
  return (
    <ul class="types">
      {children.map(({ name, category, attributes }) => (
        <li>
          {name}{" "}
          {inWords(category, "CATEGORY_") && <span class="badge">{inWords(category, "CATEGORY_")}</span>}{" "}
          <span class="muted small">{attributes.map(attributeText).join("; ")}</span>
          <TypeTree types={types} parent={name} />
        </li>
      ))}
    </ul>
  );
}

const rulesOf = ({
  role,
  meaning,
  reversed,
  maxTails,
  maxHeads,
  required,
  acyclic,
  contradicts,
}: Relation): string =>
  listed([
    role !== "RELATION_ROLE_UNSPECIFIED" &&
      role !== "RELATION_ROLE_DESCRIPTION" &&
      roleNames[role].toLowerCase(),
    inWords(meaning, "MEANING_") && `means ${inWords(meaning, "MEANING_")}${reversed ? ", reversed" : ""}`,
    maxTails > 0 && `at most ${maxTails} for a head`,
    maxHeads > 0 && `at most ${maxHeads} for a tail`,
    required && "required",
    acyclic && "no loops",
    contradicts.length > 0 && `not with ${contradicts.join(" or ")}`,
  ]);

export function OntologyView({
  ontology: { description, types, relations },
}: {
  ontology: Ontology;
}): JSX.Element {
  return (
    <>
      {description && <p class="muted">{description}</p>}
      <div class="halves close">
        <Panel title="Types">
          {types.length === 0 && <p class="muted">None. Give entities types on import, or in Explore.</p>}
          <TypeTree types={types} parent="" />
        </Panel>
        <Panel title="Relations">
          <DataTable
            label="Relations"
            rows={relations}
            columns={[
              { header: "From", cell: ({ domain }) => listed(domain) || "any" },
              { header: "Relation", cell: ({ name }) => <em>{name}</em> },
              { header: "To", cell: ({ range }) => listed(range) || "any" },
              { header: "Rules", cell: rulesOf },
            ]}
          />
        </Panel>
      </div>
    </>
  );
}
