import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../../api/hooks";
import { diagnoses } from "../../../api/services";
import { Choices } from "../../../components/Choices";
import { ColumnField, columnsOf } from "../../../components/ColumnField";
import { CheckField, plainOptions, SelectField, TextField } from "../../../components/Fields";
import { FileBox } from "../../../components/FilePicker";
import { Tabs } from "../../../components/Tabs";
import { type SetupProps, type Started, TrainingFrame } from "../../../components/TrainingFrame";
import {
  OverrideField,
  type Overrides,
  StartForm,
  TrainingJob,
  useLastCard,
} from "../../../components/TrainingParts";
import { useGraphs } from "../../../shell/GraphPage";
import { linkTo } from "../../../shell/route";
import type { DiagnosisSettings } from "../messages";
import { diagnosisKind, useNamesOf } from "../models";
import { CaseColumns } from "./CaseColumns";

const next: [string, string][] = [
  ["diagnosis/case", "Diagnose a machine"],
  ["diagnosis/batch", "Diagnose a file"],
  ["diagnosis/model", "Open the whole card"],
];

export function KnowledgePage(): JSX.Element {
  return (
    <TrainingFrame
      title="Train a diagnosis model"
      table={{
        title: "Past cases",
        note: "A row for each case: its signs and readings, and the confirmed cause.",
        label: "Cases with their causes",
      }}
      Setup={FromCases}
      around={(fromCases, started) => (
        <Tabs
          subject={{}}
          tabs={[
            { view: "cases", title: "From past cases", content: fromCases },
            { view: "graph", title: "From a graph", content: <FromGraph onStart={started} /> },
            { view: "network", title: "From a BIF network", content: <FromNetwork onStart={started} /> },
          ]}
        />
      )}
      job={(model) => <TrainingJob process="diagnosis" model={model} jobKind="train" next={next} />}
    />
  );
}

function GraphField({
  none,
  ...field
}: {
  none: string;
  value: string;
  onChange: (graph: string) => void;
}): JSX.Element {
  const names = useGraphs().data?.map(({ name }) => name) ?? [];
  return <SelectField {...field} label="Graph" options={[["", none], ...plainOptions(names)]} />;
}

function FromCases({ file, upload, onStart }: SetupProps): JSX.Element {
  const [labels, setLabels] = useState<string[]>([]);
  const [areVotes, setAreVotes] = useState(false);
  const [healthy, setHealthy] = useState(new Map<string, string>());
  const [group, setGroup] = useState("");
  const [graph, setGraph] = useState("");
  const [blankIsAbsent, setBlankIsAbsent] = useState(false);
  const [overrides, setOverrides] = useState<Overrides>({ ignore: [], confirm: [] });
  const voted = areVotes && labels.length > 1;
  const causes = voted ? ["cause"] : labels;
  const settings: DiagnosisSettings = {
    ...(voted ? { votes: labels } : { causes }),
    healthy: Object.fromEntries([...healthy].filter(([column, value]) => value && causes.includes(column))),
    group,
    graph,
    blankIsAbsent,
    ...overrides,
  };
  const inspection = useQuery(
    [settings],
    (signal) => diagnoses.upload("inspectCases", { settings }, upload, signal),
    {
      keep: true,
      constant: true,
      delay: 150,
    },
  );
  const card = useLastCard(inspection.data?.card);
  return (
    <>
      <StartForm
        names={useNamesOf(diagnosisKind)}
        inspection={inspection}
        lacking={labels.length === 0 ? "Choose the column of causes." : ""}
        start={(model) => diagnoses.upload("trainDiagnosisModel", { model, settings }, upload)}
        onStart={onStart}
      >
        <Choices label="Columns of causes" all={columnsOf(file)} chosen={labels} onChange={setLabels} />
        {labels.length > 1 && (
          <CheckField
            label="These are several people's labels, not faults that can be present together"
            value={areVotes}
            onChange={setAreVotes}
          />
        )}
        <div class="row">
          {causes.map((column) => (
            <TextField
              key={column}
              label={`Healthy value of ${column}`}
              placeholder="normal, healthy…"
              value={healthy.get(column) ?? ""}
              onChange={(value) => setHealthy(new Map(healthy).set(column, value))}
            />
          ))}
          <ColumnField
            label="Related cases share"
            file={file}
            none="As found"
            value={group}
            onChange={setGroup}
          />
          <GraphField none="None: the cases alone" value={graph} onChange={setGraph} />
          <CheckField label="An empty tick means absent" value={blankIsAbsent} onChange={setBlankIsAbsent} />
        </div>
      </StartForm>
      {card && (
        <CaseColumns
          card={card}
          stale={inspection.stale}
          control={({ name }) =>
            !labels.includes(name) && (
              <OverrideField column={name} value={overrides} onChange={setOverrides} />
            )
          }
        />
      )}
    </>
  );
}

function FromGraph({ onStart }: { onStart: Started }): JSX.Element {
  const [graph, setGraph] = useState("");
  return (
    <StartForm
      names={useNamesOf(diagnosisKind)}
      lacking={graph ? "" : "Choose a graph."}
      start={(model) => diagnoses.call("trainDiagnosisModel", { model, settings: { graph } })}
      onStart={onStart}
    >
      <p>
        No history is needed. The graph says which faults there are, their signs, parts and repairs:{" "}
        <a href={linkTo("import")}>import a troubleshooting sheet</a> to make one.
      </p>
      <div class="row">
        <GraphField none="Choose one" value={graph} onChange={setGraph} />
      </div>
    </StartForm>
  );
}

function textOf(file: File): Promise<string> {
  if (!file.name.endsWith(".gz")) return file.text();
  return new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function FromNetwork({ onStart }: { onStart: Started }): JSX.Element {
  const [file, setFile] = useState<File>();
  const [variables, setVariables] = useState("");
  const causes = variables.split(/[\s,]+/).filter(Boolean);
  return (
    <StartForm
      names={useNamesOf(diagnosisKind)}
      lacking={file ? "" : "Choose a file."}
      start={async (model) =>
        diagnoses.call("trainDiagnosisModel", {
          model,
          network: file && (await textOf(file)),
          networkFile: file?.name,
          settings: { causes },
        })
      }
      onStart={onStart}
    >
      <FileBox label="Bayesian network" hint="Choose or drop a BIF file" file={file} onChange={setFile} />
      <TextField
        label="Variables that are causes"
        placeholder="Those without parents"
        wide
        value={variables}
        onChange={setVariables}
      />
    </StartForm>
  );
}
