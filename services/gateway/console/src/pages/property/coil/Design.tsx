import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../../api/hooks";
import type { Design as Advice, Limit, RowToSend } from "../../../api/messages";
import { properties } from "../../../api/services";
import { DataTable } from "../../../components/DataTable";
import {
  CheckField,
  Form,
  NumberField,
  numberIn,
  plainOptions,
  SelectField,
} from "../../../components/Fields";
import { Failure, Loading, Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { chance, figure, signed } from "../../../format";
import type { Live } from "../ModelPage";
import { holdsWords, span } from "../words";
import type { Coil } from "./coil";

/** As typed; an empty end is open. */
type Ends = { minimum?: string; maximum?: string };
type Ranges = ReadonlyMap<string, Ends>;

const endsOf = ({ minimum, maximum }: Ends): { minimum?: number; maximum?: number } => ({
  minimum: numberIn(minimum),
  maximum: numberIn(maximum),
});

const probabilities = [0.5, 0.8, 0.9, 0.95, 0.99].map((share): [string, string] => [
  String(share),
  `${100 * share} %`,
]);

interface Props {
  live: Live;
  coil: Coil;
  record: RowToSend;
  /** Of the coil's specification. */
  limits: Limit[];
  onApply: (coil: Coil) => void;
}

/** Inverse design: the smallest change that meets limits. */
export function Design({ live, coil, record, limits, onApply }: Props): JSX.Element {
  const [adjustable, setAdjustable] = useState<Ranges>(new Map());
  const [own, setOwn] = useState<Ranges>(new Map());
  const [preferSpecification, setPreferSpecification] = useState(true);
  const [probability, setProbability] = useState("0.95");
  const [answer, setAnswer] = useState<{ question: string; advice: Advice }>();
  const action = useAction();

  const numbers = live.card.columns.filter((column) => column.needed && !holdsWords(column));
  const bySpecification = preferSpecification && limits.length > 0;
  const request = {
    model: live.model,
    coil: record,
    adjustable: [...adjustable].map(([input, ends]) => ({ input, ...endsOf(ends) })),
    limits: bySpecification
      ? []
      : [...own].flatMap(([target, ends]) =>
          ends.minimum || ends.maximum ? [{ target, ...endsOf(ends) }] : [],
        ),
    probability: Number(probability),
  };
  // Advice is shown only beside the question that it answers.
  const question = JSON.stringify([live.version, request]);
  const find = async (): Promise<void> =>
    setAnswer({ question, advice: await properties.call("designCoil", request) });
  const apply = ({ changes }: Advice): void =>
    onApply(new Map([...coil, ...changes.map(({ input, after }) => [input, String(after)] as const)]));

  return (
    <Panel title="What to change" note="The smallest change that meets the limits.">
      <Form stacked onSubmit={() => action.run(find)}>
        <SelectField
          label="Input that may change"
          hideLabel
          value=""
          options={[
            ["", "Add an input that may change…"],
            ...plainOptions(numbers.map(({ name }) => name).filter((name) => !adjustable.has(name))),
          ]}
          onChange={(name) => name && setAdjustable(new Map(adjustable).set(name, {}))}
        />
        {adjustable.size > 0 && (
          <>
            <RangeTable
              label="May change"
              names={[...adjustable.keys()]}
              ranges={adjustable}
              onChange={setAdjustable}
              removable
              unset={(name) => numbers.find((column) => column.name === name)}
            />
            {limits.length > 0 && (
              <CheckField
                label="Meet the coil's specification"
                value={preferSpecification}
                onChange={setPreferSpecification}
              />
            )}
            {!bySpecification && (
              <RangeTable label="Limits to meet" names={live.targets} ranges={own} onChange={setOwn} />
            )}
            <div class="row">
              <SelectField
                label="With a probability of"
                value={probability}
                options={probabilities}
                onChange={setProbability}
              />
              <button
                type="submit"
                class="primary"
                disabled={action.busy || (!bySpecification && request.limits.length === 0)}
              >
                Find the change
              </button>
              {action.busy && <Loading>Searching…</Loading>}
            </div>
            <Failure error={action.error} />
          </>
        )}
      </Form>
      {answer?.question === question && (
        <AdviceView advice={answer.advice} onApply={() => apply(answer.advice)} />
      )}
    </Panel>
  );
}

interface RangeProps {
  label: string;
  names: string[];
  ranges: Ranges;
  /** What holds where nothing is typed. */
  unset?: (name: string) => { minimum?: number; maximum?: number } | undefined;
  removable?: boolean;
  onChange: (ranges: Ranges) => void;
}

function RangeTable({ label, names, ranges, unset, removable, onChange }: RangeProps): JSX.Element {
  const end =
    (which: keyof Ends) =>
    (name: string): JSX.Element => (
      <NumberField
        label={`${name} ${which}`}
        hideLabel
        value={ranges.get(name)?.[which] ?? ""}
        placeholder={String(unset?.(name)?.[which] ?? "none")}
        onChange={(text) => onChange(new Map(ranges).set(name, { ...ranges.get(name), [which]: text }))}
      />
    );
  return (
    <DataTable
      label={label}
      rows={names}
      columns={[
        {
          header: label,
          cell: (name) => (
            <>
              {name}{" "}
              {removable && (
                <button
                  type="button"
                  class="link small"
                  aria-label={`Remove ${name}`}
                  onClick={() => onChange(new Map([...ranges].filter(([other]) => other !== name)))}
                >
                  Remove
                </button>
              )}
            </>
          ),
        },
        { header: "At least", kind: "number", cell: end("minimum") },
        { header: "At most", kind: "number", cell: end("maximum") },
      ]}
    />
  );
}

function AdviceView({ advice, onApply }: { advice: Advice; onApply: () => void }): JSX.Element {
  return (
    <>
      <Notice tone={advice.reached ? "done" : "attention"}>{advice.message}</Notice>
      {advice.changes.length > 0 && (
        <>
          <DataTable
            label="Advice"
            rows={advice.changes}
            columns={[
              { header: "Input", cell: ({ input }) => input },
              { header: "Now", kind: "number", cell: ({ before }) => before },
              { header: "Advised", kind: "number", cell: ({ after }) => <strong>{after}</strong> },
              {
                header: "Change",
                kind: "number",
                cell: ({ before = 0, after = 0 }) => signed(after - before),
              },
            ]}
          />
          <p>
            The probability goes from {chance(advice.probabilityBefore)} to{" "}
            <strong>{chance(advice.probability)}</strong>, with{" "}
            {advice.properties
              .map(({ target, value, lower, upper }) => `${target} ${figure(value)} (${span(lower, upper)})`)
              .join(", ")}
            .
          </p>
          <button type="button" onClick={onApply}>
            Apply to the inputs
          </button>
        </>
      )}
    </>
  );
}
