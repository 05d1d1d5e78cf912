import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/hooks";
import { graphs } from "../../api/services";
import { Form, TextField } from "../../components/Fields";
import { Empty, Failure, Notice } from "../../components/Notice";
import { count, nameOf } from "../../format";
import { GraphPage } from "../../shell/GraphPage";
import { amend, useRoute } from "../../shell/route";
import { EntityLink } from "../explore/facts";
import { Evidence } from "./evidence";
import { type Answer, asking } from "./services";

export function AskPage(): JSX.Element {
  return (
    <GraphPage page="ask" title="Ask">
      {(graph) => <Conversation graph={graph} />}
    </GraphPage>
  );
}

interface Turn {
  question: string;
  answer: Answer;
}

function Conversation({ graph }: { graph: string }): JSX.Element {
  const linked = useRoute().parameters.question;
  const [typed, setTyped] = useState("");
  // The latest comes first, right below the field.
  const [turns, setTurns] = useState<Turn[]>([]);
  const action = useAction();
  const asked = useRef("");
  const ask = (question: string): void =>
    action.run(async () => {
      const conversation = turns[0]?.answer.conversation;
      const answer = await asking.call("ask", { graph, question, conversation, limit: 100 });
      setTurns([{ question, answer }, ...turns]);
      setTyped("");
      // A follow-up means nothing to whoever opens the link, so that gets it spelled out.
      const { frame = "", subjects = [] } = answer.conversation ?? {};
      asked.current =
        frame && subjects.length === 1 ? frame.replace("{}", () => `“${subjects[0]}”`) : question;
      amend({ question: asked.current });
    });
  useEffect(() => {
    if (linked && linked !== asked.current) ask(linked);
  }, [linked]);

  return (
    <>
      <section class="panel stack">
        <Form onSubmit={() => ask(typed)}>
          <TextField
            label="Question"
            placeholder={turns.length > 0 ? "and how do I fix the second one?" : "What causes …?"}
            value={typed}
            onChange={setTyped}
            required
            wide
          />
          <button type="submit" class="primary" disabled={action.busy}>
            Ask
          </button>
        </Form>
        <Failure error={action.error} />
      </section>
      {turns.length === 0 && <Examples graph={graph} onAsk={ask} />}
      <div class="stack" aria-live="polite">
        {turns.map((turn, index) => (
          <Reply key={turns.length - index} graph={graph} turn={turn} onAsk={ask} />
        ))}
      </div>
    </>
  );
}

function Examples({ graph, onAsk }: { graph: string; onAsk: (question: string) => void }): JSX.Element {
  const { data } = useQuery([graph], (signal) => graphs.call("searchEntities", { graph, limit: 3 }, signal));
  return (
    <Empty title="Answers come from recorded facts, with their sources">
      <p>
        Ask what causes something, how it is fixed, what it looks like, where it has occurred, how two things
        are connected, which faults a machine has most, what it is part of, which standard judges a defect, or
        whether machines of the same maker or model share it.
      </p>
      <div class="chips">
        {data?.matches.map(({ entity }) => (
          <button type="button" onClick={() => onAsk(`Tell me about “${entity?.name}”`)}>
            Tell me about {nameOf(entity)}
          </button>
        ))}
      </div>
    </Empty>
  );
}

interface ReplyProps {
  graph: string;
  turn: Turn;
  onAsk: (question: string) => void;
}

function Reply({ graph, turn: { question, answer }, onAsk }: ReplyProps): JSX.Element {
  const { outcome, understood, text, items, totalSize, filter, revision } = answer;
  const unsure = outcome === "OUTCOME_WHICH_ONE" || outcome === "OUTCOME_NOT_UNDERSTOOD";
  return (
    <article class="panel stack">
      <div class="panel-head">
        <h2>{question}</h2>
        {understood && <span class="muted">Taken as: {understood}</span>}
      </div>
      {unsure ? <Notice tone="attention">{text}</Notice> : <p>{text}</p>}
      {items.length > 0 && (
        <ol class="answer">
          {items.map((item) => (
            <li>
              <div>
                <span>
                  {item.question ? (
                    <button type="button" class="link" onClick={() => onAsk(item.question)}>
                      {nameOf(item.entity)}
                    </button>
                  ) : (
                    <EntityLink graph={graph} entity={item.entity} />
                  )}
                  {item.count !== undefined && <strong>: {count(item.count)}</strong>}{" "}
                  <span class="muted">{item.detail}</span>
                </span>
                <Evidence graph={graph} facts={item.facts} total={item.count} />
              </div>
            </li>
          ))}
        </ol>
      )}
      {!unsure && (
        <p class="muted small">
          {totalSize > items.length && `The first ${count(items.length)} of ${count(totalSize)}. `}
          {filter && `Counted: ${filter}. `}From revision {revision}.
        </p>
      )}
    </article>
  );
}
