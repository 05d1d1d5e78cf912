import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Query, useQuery } from "../../api/hooks";
import type { EntityRef, Fact } from "../../api/messages";
import { allPages, graphs } from "../../api/services";
import { DataTable, Details } from "../../components/DataTable";
import { isUnresolved, UnknownEntity } from "../../components/EntitySearch";
import { SelectField, TextField } from "../../components/Fields";
import { Failure, Loaded } from "../../components/Notice";
import { Pager, usePaging } from "../../components/Pager";
import { Picture } from "../../components/Picture";
import { Sources } from "../../components/Sources";
import { count, counted, nameOf } from "../../format";
import { useCanEdit } from "../../shell/caller";
import { amend, go, linkTo, useRoute } from "../../shell/route";
import { EntityDialog } from "./EntityDialog";
import { DeleteFactDialog, FactDialog } from "./FactDialogs";
import { drawNeighbours, EntityLink } from "./facts";
import { useRelations } from "./Relations";

// As many as the picture can show legibly.
const pageSize = 24;
const mostSearched = 100_000;

/** The facts whose other end has the sought text in its name. They are all fetched when the search starts. */
function useFactsAbout(
  request: { graph: string; entity: string; relation: string },
  sought: string,
): Query<Fact[] | undefined> {
  const text = sought.trim().toLowerCase();
  const all = useQuery([request, Boolean(text)], async (signal) =>
    text
      ? allPages(
          (paging) => graphs.call("listNeighbours", { ...request, ...paging }, signal),
          ({ entity, facts }) =>
            facts.map((fact) => ({
              fact,
              other: nameOf(fact.head?.name === entity?.name ? fact.tail : fact.head).toLowerCase(),
            })),
        )
      : undefined,
  );
  return { ...all, data: all.data?.filter(({ other }) => other.includes(text)).map(({ fact }) => fact) };
}

export function Neighbours({ graph, words }: { graph: string; words: string }): JSX.Element {
  const { relation = "" } = useRoute().parameters;
  const paging = usePaging();
  const request = { graph, entity: words, relation, pageSize, pageToken: paging.pageToken };
  const query = useQuery([request], (signal) => graphs.call("listNeighbours", request, signal), {
    keep: true,
  });
  const [sought, setSought] = useState("");
  const found = useFactsAbout({ graph, entity: words, relation }, sought);
  const relations = useRelations(graph).data ?? [];
  const canEdit = useCanEdit();
  const [dialog, setDialog] = useState<JSX.Element>();
  const common = { graph, onClose: () => setDialog(undefined) };

  if (isUnresolved(query.error) && !relation) {
    const linkFor = (entity: string): string => linkTo("explore", { graph, entity });
    return <UnknownEntity graph={graph} words={words} error={query.error} linkFor={linkFor} />;
  }
  const actions = (fact: Fact): JSX.Element => (
    <>
      <button type="button" class="link" onClick={() => setDialog(<FactDialog {...common} fact={fact} />)}>
        Edit
      </button>
      <button
        type="button"
        class="link"
        onClick={() => setDialog(<DeleteFactDialog {...common} fact={fact} />)}
      >
        Delete
      </button>
    </>
  );

  return (
    <Loaded query={query}>
      {({ entity, facts: page, totalSize, nextPageToken }) => {
        if (!entity) return null;
        const facts = found.data?.slice(0, pageSize) ?? page;
        const end = (other: EntityRef | undefined): JSX.Element =>
          other?.name === entity.name ? (
            <span class="muted">{nameOf(other)}</span>
          ) : (
            <EntityLink graph={graph} entity={other} />
          );
        return (
          <>
            <section class="panel stack" aria-label="Entity">
              <div class="panel-head">
                <h2 class="subject">{nameOf(entity)}</h2>
                <span class="muted">{entity.type}</span>
                <a href={linkTo("causes", { graph, defect: entity.name })}>Its root causes</a>
                {canEdit && (
                  <>
                    <button
                      type="button"
                      onClick={() => setDialog(<EntityDialog {...common} entity={entity} />)}
                    >
                      Edit entity
                    </button>
                    <button
                      type="button"
                      onClick={() => setDialog(<FactDialog {...common} tail={entity.name} />)}
                    >
                      Add a fact
                    </button>
                  </>
                )}
              </div>
              <Details
                items={[
                  ["Name", entity.label && entity.name],
                  ["Aliases", entity.aliases.join("; ")],
                  ...Object.entries(entity.attributes).sort(),
                ]}
              />
            </section>
            <div class="beside">
              <section class="panel stack">
                <div class="panel-head">
                  <h3>
                    {found.data && `${count(found.data.length)} of `}
                    {counted(totalSize, "fact")}
                  </h3>
                  <span />
                  {(sought || (totalSize > pageSize && totalSize <= mostSearched)) && (
                    <TextField
                      label="Find among them"
                      placeholder="Find among them"
                      hideLabel
                      value={sought}
                      onChange={setSought}
                    />
                  )}
                  <SelectField
                    label="Relation to show"
                    hideLabel
                    value={relation}
                    options={[
                      ["", "All relations"],
                      ...relations.map(({ name }): [string, string] => [name, name]),
                    ]}
                    onChange={(chosen) => {
                      paging.set([""]);
                      amend({ relation: chosen });
                    }}
                  />
                </div>
                <DataTable
                  label="Facts"
                  rows={facts}
                  columns={[
                    { header: "Head", cell: ({ head }) => end(head) },
                    { header: "Relation", cell: (fact) => fact.relation },
                    { header: "Tail", cell: ({ tail }) => end(tail) },
                    { header: "Weight", kind: "number", cell: ({ weight }) => weight ?? "–" },
                    { header: "Source", cell: (fact) => <Sources of={fact} /> },
                    { header: "Actions", kind: "actions", cell: (fact) => canEdit && actions(fact) },
                  ]}
                />
                <Failure error={found.error} retry={found.retry} />
                {found.data ? (
                  found.data.length > pageSize && (
                    <p class="muted small">These are the first {pageSize}. Type more to narrow them.</p>
                  )
                ) : (
                  <Pager paging={paging} next={nextPageToken} pages={Math.ceil(totalSize / pageSize)} />
                )}
              </section>
              <figure class="panel">
                <Picture
                  label={`The listed facts of ${nameOf(entity)}`}
                  drawing={drawNeighbours(entity, facts)}
                  onTap={(name) => go("explore", { graph, entity: name })}
                />
              </figure>
            </div>
            {dialog}
          </>
        );
      }}
    </Loaded>
  );
}
