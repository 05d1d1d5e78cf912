import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../../api/http";
import type { Entity } from "../../api/messages";
import { graphs } from "../../api/services";
import { Dialog } from "../../components/Dialog";
import { LinesField, TextField } from "../../components/Fields";

interface Props {
  graph: string;
  entity: Entity;
  onClose: () => void;
}

export function EntityDialog({ graph, entity, onClose }: Props): JSX.Element {
  const [label, setLabel] = useState(entity.label);
  const [type, setType] = useState(entity.type);
  const [aliases, setAliases] = useState(entity.aliases.join("\n"));
  const [attributes, setAttributes] = useState(Object.entries(entity.attributes).sort());
  const save = async (): Promise<unknown> => {
    const names = attributes.map(([name]) => name);
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated) throw new ApiError("INVALID_ARGUMENT", `Two attributes are called “${repeated}”.`);
    return graphs.call("updateEntity", {
      graph,
      entity: {
        name: entity.name,
        label,
        type,
        aliases: aliases.split("\n").filter((alias) => alias.trim()),
        attributes: Object.fromEntries(attributes),
      },
    });
  };
  return (
    <Dialog title={`Edit ${entity.name}`} verb="Save" work={save} onClose={onClose}>
      <div class="row">
        <TextField label="Label, shown instead of the name" value={label} onChange={setLabel} wide />
        <TextField label="Type" value={type} onChange={setType} wide />
      </div>
      <LinesField label="Aliases, one a line" value={aliases} onChange={setAliases} />
      {attributes.map(([name, value], index) => (
        <div class="row">
          <TextField
            label="Attribute"
            value={name}
            onChange={(text) => setAttributes(attributes.with(index, [text, value]))}
            required
            wide
          />
          <TextField
            label="Value"
            value={value}
            onChange={(text) => setAttributes(attributes.with(index, [name, text]))}
            wide
          />
          <button type="button" onClick={() => setAttributes(attributes.toSpliced(index, 1))}>
            Remove
          </button>
        </div>
      ))}
      <button type="button" onClick={() => setAttributes([...attributes, ["", ""]])}>
        Add an attribute
      </button>
    </Dialog>
  );
}
