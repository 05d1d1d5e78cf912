import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/hooks";
import { rules } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { numberIn, plainOptions, SelectField, TextField } from "../../components/Fields";
import { Empty, Failure, Loaded, Loading } from "../../components/Notice";
import { Pager, usePaging } from "../../components/Pager";
import { Panel } from "../../components/Panel";
import { count, counted, percent } from "../../format";
import { useCanEdit } from "../../shell/caller";
import { amend, useRoute } from "../../shell/route";
import { useRelations } from "../explore/Relations";
import type { Rule, RuleFilter, RuleState } from "./messages";
import { OwnRuleDialog } from "./OwnRuleDialog";
import { ProofFacts } from "./proofs";
import { exportRules } from "./text";

const kinds: Record<string, RuleFilter["kind"]> = { chain: "RULE_KIND_CHAIN", entity: "RULE_KIND_ENTITY" };
const states: Record<string, RuleState> = {
  mined: "RULE_STATE_MINED",
  own: "RULE_STATE_OWN",
  off: "RULE_STATE_OFF",
};

/** The page's link holds the filters. */
export function RuleList({ graph }: { graph: string }): JSX.Element {
  const { parameters } = useRoute();
  const relations = useRelations(graph).data?.map(({ name }) => name) ?? [];
  const [adding, setAdding] = useState(false);
  const canEdit = useCanEdit();
  const filter: RuleFilter = {
    graph,
    version: numberIn(parameters.version),
    relation: parameters.relation,
    words: parameters.words,
    kind: kinds[parameters.kind ?? ""],
    state: states[parameters.state ?? ""],
    minConfidence: Math.min(1, (numberIn(parameters.confidence) ?? 0) / 100),
    minSupport: Math.ceil(numberIn(parameters.support) ?? 0),
  };
  const field = (name: string) => ({
    value: parameters[name] ?? "",
    onChange: (value: string) => amend({ [name]: value }),
  });
  return (
    <>
      <div class="row">
        <TextField label="Words in a name" wide {...field("words")} />
        <SelectField
          label="Concludes"
          options={[["", "Any relation"], ...plainOptions(relations)]}
          {...field("relation")}
        />
        <SelectField
          label="Kind"
          options={[
            ["", "Any"],
            ["chain", "Chain"],
            ["entity", "With an entity"],
          ]}
          {...field("kind")}
        />
        <SelectField
          label="State"
          options={[
            ["", "Any"],
            ["mined", "Mined"],
            ["own", "Own"],
            ["off", "Switched off"],
          ]}
          {...field("state")}
        />
        <TextField label="Least confidence, %" type="number" step="any" {...field("confidence")} />
        <TextField label="Least support" type="number" step={1} {...field("support")} />
        {canEdit && (
          <button type="button" onClick={() => setAdding(true)}>
            Add a rule
          </button>
        )}
      </div>
      <Listed key={JSON.stringify(filter)} filter={filter} />
      {adding && <OwnRuleDialog graph={graph} relations={relations} onClose={() => setAdding(false)} />}
    </>
  );
}

function Listed({ filter }: { filter: RuleFilter }): JSX.Element {
  const paging = usePaging();
  const { pageToken } = paging;
  const query = useQuery(
    [filter, pageToken],
    (signal) => rules.call("listRules", { ...filter, examples: 3, pageSize: 25, pageToken }, signal),
    { delay: 120, keep: true },
  );
  const change = useAction();
  const exporting = useAction();
  const canEdit = useCanEdit();
  const graph = filter.graph ?? "";
  const switchButton = ({ text, state }: Rule): JSX.Element => {
    const mined = state === "RULE_STATE_MINED";
    const request = { graph, text, state: mined ? states.off : states.mined };
    return (
      <button
        type="button"
        disabled={change.busy}
        onClick={() => change.run(() => rules.call("setRule", request))}
      >
        {mined ? "Switch off" : state === "RULE_STATE_OWN" ? "Remove" : "Switch on"}
      </button>
    );
  };
  return (
    <Loaded query={query}>
      {({ rules: listed, total, modelVersion, nextPageToken }) => (
        <Panel
          title={counted(total, "rule")}
          stale={query.stale}
          note={`Version ${modelVersion}. Confidence is the share of a rule's conclusions that are recorded, and support is their number.`}
          controls={
            <button
              type="button"
              disabled={exporting.busy || total === 0}
              onClick={() => exporting.run(() => exportRules({ ...filter, version: modelVersion }))}
            >
              Export as text
            </button>
          }
        >
          {exporting.busy && <Loading>Exporting…</Loading>}
          <Failure error={change.error ?? exporting.error} />
          {total === 0 ? (
            <Empty title="No such rule">Loosen the filters, or add a rule of your own.</Empty>
          ) : (
            <DataTable
              label="Rules"
              rows={listed}
              columns={[
                { header: "Rule", cell: (rule) => <Described key={rule.text} graph={graph} rule={rule} /> },
                { header: "Confidence", kind: "number", cell: ({ confidence }) => percent(confidence) },
                {
                  header: "Support",
                  kind: "number",
                  cell: ({ support }) => (support === undefined ? "–" : count(support)),
                },
                { header: "Actions", kind: "actions", cell: (rule) => canEdit && switchButton(rule) },
              ]}
            />
          )}
          <Pager paging={paging} next={nextPageToken} />
        </Panel>
      )}
    </Loaded>
  );
}

function Described({ graph, rule }: { graph: string; rule: Rule }): JSX.Element {
  const off = rule.state === "RULE_STATE_OFF";
  return (
    <details class="rule">
      <summary>
        {off ? <s>{rule.sentence}</s> : rule.sentence}{" "}
        {rule.state !== "RULE_STATE_MINED" && (
          <span class={off ? "badge" : "badge strong"}>
            {off ? "switched off by" : "own rule of"} {rule.author}
          </span>
        )}
      </summary>
      <div class="stack">
        <code>{rule.text}</code>
        <p class="muted">
          {rule.examples.length > 0
            ? "Recorded facts that it derives:"
            : "No example was found among the recorded facts."}
        </p>
        {rule.examples.map((example) => (
          <ProofFacts graph={graph} proof={example} />
        ))}
      </div>
    </details>
  );
}
