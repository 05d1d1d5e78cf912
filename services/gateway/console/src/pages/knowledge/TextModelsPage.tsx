import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/hooks";
import { DataTable } from "../../components/DataTable";
import { Form, plainOptions, SelectField, TextField } from "../../components/Fields";
import { FileBox } from "../../components/FilePicker";
import { JobPanel } from "../../components/JobPanel";
import { ModelVersions } from "../../components/ModelVersions";
import { Empty, Failure } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { count, decimal } from "../../format";
import { ReaderNotice, useCanEdit } from "../../shell/caller";
import { amend, useRoute } from "../../shell/route";
import { textOf } from "./files";
import { type TextScores, texts, useTextModels } from "./services";

const example = `{"text": "replace pump", "entities": [{"start": 0, "end": 7, "type": "activity"},
  {"start": 8, "end": 12, "type": "part"}], "relations": [{"head": 0, "tail": 1, "type": "acts on"}]}`;

export function TextModelsPage(): JSX.Element {
  const { model: linked, job } = useRoute().parameters;
  const names = useTextModels().data;
  const model = linked ?? names?.[0];
  return (
    <div class="stack">
      <div class="page-head">
        <h1>Text models</h1>
        {model && (
          <SelectField
            label="Model"
            value={model}
            options={plainOptions([...new Set([...(names ?? []), model])])}
            onChange={(next) => amend({ model: next, job: "", version: "" })}
          />
        )}
      </div>
      <ReaderNotice doing="Training" />
      {useCanEdit() && <Training names={names} />}
      {model && job && (
        <JobPanel process="graph" subject={model} kind="train" empty={null}>
          {() => null}
        </JobPanel>
      )}
      {model ? (
        <div key={model} class="stack">
          <ModelVersions process="graph" model={model} empty={null} />
          {names?.includes(model) && <Evaluation model={model} />}
        </div>
      ) : (
        <Empty title="There is no text model yet">
          <p>
            A text model finds your plant's own kinds of entity and relation in documents. It learns from at
            least 20 annotated examples, each on one line of a file:
          </p>
          <pre class="json">{example}</pre>
        </Empty>
      )}
    </div>
  );
}

function Training({ names }: { names?: string[] }): JSX.Element {
  const [file, setFile] = useState<File>();
  const [name, setName] = useState("");
  const [depth, setDepth] = useState("1");
  const action = useAction();
  const train = async (examples: File): Promise<void> => {
    const model = name.trim();
    const { job } = await texts.call("trainTextModel", {
      model,
      examples: await textOf(examples),
      typeDepth: Number(depth),
    });
    amend({ model, job: job?.name, version: "" });
    setFile(undefined);
  };
  return (
    <Panel title="Train">
      <FileBox
        label="Annotated examples"
        hint="Choose or drop a file of JSON lines"
        file={file}
        onChange={setFile}
      />
      {file && (
        <Form onSubmit={() => action.run(() => train(file))}>
          <TextField label="Model name" value={name} onChange={setName} suggestions={names} required />
          <TextField
            label="Parts of a type's path that count"
            type="number"
            value={depth}
            onChange={setDepth}
          />
          <button type="submit" class="primary" disabled={action.busy}>
            Start training
          </button>
        </Form>
      )}
      <Failure error={action.error} />
    </Panel>
  );
}

function Evaluation({ model }: { model: string }): JSX.Element {
  const [file, setFile] = useState<File>();
  const [scores, setScores] = useState<TextScores>();
  const action = useAction();
  const choose = (next: File | undefined): void => {
    setFile(next);
    setScores(undefined);
    if (next)
      action.run(async () =>
        setScores(await texts.call("evaluateTextModel", { model, examples: await textOf(next) })),
      );
  };
  return (
    <Panel title="Evaluate" note={scores && `Version ${scores.modelVersion}`}>
      <FileBox
        label="Test examples"
        hint="Examples that the live version has not learnt from"
        file={file}
        onChange={choose}
      />
      <Failure error={action.error} />
      {scores && (
        <DataTable
          label="Test scores"
          rows={[
            { what: "Entities", ...scores.entities },
            { what: "Relations", ...scores.relations },
          ]}
          columns={[
            { header: "Of", cell: ({ what }) => what },
            { header: "F1", kind: "number", cell: ({ f1 }) => decimal(f1) },
            { header: "Precision", kind: "number", cell: ({ precision }) => decimal(precision) },
            { header: "Recall", kind: "number", cell: ({ recall }) => decimal(recall) },
            { header: "Annotated", kind: "number", cell: ({ annotated = 0 }) => count(annotated) },
          ]}
        />
      )}
    </Panel>
  );
}
