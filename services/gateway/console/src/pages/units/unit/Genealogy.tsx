import type { JSX } from "preact";
import { useQuery } from "../../../api/hooks";
import { units } from "../../../api/services";
import { Failure } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { linkTo } from "../../../shell/route";
import type { FoundUnit, UnitSummary } from "../messages";
import { kindsText } from "../parts";

type Member = Pick<UnitSummary, "id" | "kind" | "defects">;

const mostShown = 12;

/** Runs of one kind, from the oldest ancestors on. */
function stagesOf(members: Member[]): Member[][] {
  const stages: Member[][] = [];
  for (const member of members) {
    const last = stages.at(-1);
    if (last?.[0]?.kind === member.kind) last.push(member);
    else stages.push([member]);
  }
  return stages;
}

export function Genealogy({ found: { unit, ancestors } }: { found: FoundUnit }): JSX.Element {
  const { id } = unit;
  const made = useQuery([id], (signal) => units.call("traceUnits", { id }, signal));
  const descendants = made.data?.units.slice(1) ?? [];
  const first = ancestors.at(-1) ?? unit;
  const stages = [...stagesOf([...ancestors].reverse()), [unit], ...stagesOf(descendants)];
  return (
    <Panel
      title="Genealogy"
      note={made.data?.nextPageToken && `Only a part of ${kindsText(made.data.kinds)}.`}
      controls={<a href={linkTo("units/trace", { id: first.id })}>Trace all of {first.id}</a>}
    >
      <Failure error={made.error} retry={made.retry} />
      <ol class="genealogy">
        {stages.map((stage) => (
          <li>
            <div class="muted small">{stage[0]?.kind || "kind not reported"}</div>
            <div class="chips start">
              {stage.slice(0, mostShown).map((member) => (
                <a
                  href={linkTo("units/unit", { id: member.id })}
                  aria-current={member.id === id ? "page" : undefined}
                >
                  {member.id}
                  {member.defects.length > 0 && <span class="small">▲ {member.defects.join(", ")}</span>}
                </a>
              ))}
              {stage.length > mostShown && <span class="muted">and {stage.length - mostShown} more</span>}
            </div>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
