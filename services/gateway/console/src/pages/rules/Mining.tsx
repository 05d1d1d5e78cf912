import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../api/hooks";
import type { Upload } from "../../api/http";
import type { Job, ModelVersion } from "../../api/messages";
import { rules } from "../../api/services";
import { TextField } from "../../components/Fields";
import { FileBox } from "../../components/FilePicker";
import { JobPanel } from "../../components/JobPanel";
import { Empty, Notice } from "../../components/Notice";
import { ReaderNotice } from "../../shell/caller";
import { GraphTraining, type TrainingRequest } from "../train/GraphTraining";
import { evaluator } from "./messages";
import { RoundsSoFar, RuleCard } from "./RuleCard";
import { readRules } from "./text";

export function Mining({ graph }: { graph: string }): JSX.Element {
  const [rounds, setRounds] = useState("3");
  const [pool, setPool] = useState("");
  const [file, setFile] = useState<File>();
  const submit = async (common: TrainingRequest, validation: Upload | undefined): Promise<{ job?: Job }> => {
    const request = {
      ...common,
      ...(file ? { rulesText: await readRules(file) } : { rounds: Number(rounds), pool }),
    };
    return validation ? rules.upload("mineRules", request, validation) : rules.call("mineRules", request);
  };
  return (
    <>
      <ReaderNotice doing="Mining" />
      <GraphTraining
        graph={graph}
        verb={file ? "Import rules" : "Start mining"}
        submit={submit}
        validates={!file}
        fields={
          !file && (
            <>
              <TextField label="Rounds" type="number" step={1} value={rounds} onChange={setRounds} required />
              <TextField label="Pool (optional)" value={pool} onChange={setPool} />
            </>
          )
        }
      >
        <p class="muted">
          Round 0 finds rules along the graph's paths, and in each later round the miner proposes more. It
          gets relation names, chains of them and their scores, never a fact or an entity. Plants that name
          the same pool learn from one another's chains.
        </p>
        {!file && <MinerState />}
        <FileBox
          label="Rules to import instead (optional)"
          hint="Choose or drop a text file with a rule on each line"
          file={file}
          onChange={setFile}
        />
      </GraphTraining>
      <JobPanel<ModelVersion>
        process={evaluator}
        subject={graph}
        kind="mine"
        Curve={RoundsSoFar}
        empty={
          <Empty title="No mining yet">
            Without a validation file, some facts are held out to score the rules.
          </Empty>
        }
      >
        {(version) => <RuleCard version={version} />}
      </JobPanel>
    </>
  );
}

function MinerState(): JSX.Element | null {
  const { data } = useQuery([], (signal) => rules.call("getMinerState", {}, signal), { poll: () => 3000 });
  if (!data) return null;
  if (!data.problem) return <p class="muted">✓ The miner at {data.address} answers.</p>;
  return (
    <Notice tone="attention">
      <strong>The miner at {data.address} cannot be used now.</strong> Answers do not need it, and neither
      does mining with 0 rounds. A job waits until it can be reached.
      <div class="muted small">{data.problem}</div>
    </Notice>
  );
}
