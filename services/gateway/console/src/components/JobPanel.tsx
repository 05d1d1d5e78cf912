import type { ComponentChildren, ComponentType, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { refreshAll, useAction, useQuery } from "../api/hooks";
import type { Job } from "../api/messages";
import { jobsOf } from "../api/services";
import { when, withControls } from "../format";
import { useCanEdit } from "../shell/caller";
import { amend, useRoute } from "../shell/route";
import { SelectField } from "./Fields";
import { LossCurve } from "./LossCurve";
import { Failure, Loaded, Notice } from "./Notice";

const atWork = (job: Job | undefined): boolean =>
  job?.state === "JOB_STATE_QUEUED" || job?.state === "JOB_STATE_RUNNING";

const stateOf = (job: Job): string => job.state.replace("JOB_STATE_", "").toLowerCase();

const numberOf = (job: Job): string => job.name.split("/").at(-1) ?? "";

/** Opens a job in the page's JobPanel. */
export const showJob = (job: Job | undefined): void => amend({ job: job?.name });

interface Props<Result> {
  process: string;
  subject: string;
  kind: string;
  /** Shown while there is no such job. */
  empty: ComponentChildren;
  /** Stands in for the loss curve. */
  Curve?: ComponentType<{ job: Job }>;
  /** Shows the result of a job that succeeded. */
  children: (result: Result) => ComponentChildren;
}

/** The job that the page's link names, else the newest of its kind: progress, loss curve, cancel and result. */
export function JobPanel<Result>({
  process,
  subject,
  kind,
  empty,
  Curve,
  children,
}: Props<Result>): JSX.Element {
  const chosen = useRoute().parameters.job;
  const list = useQuery([process, subject, kind], async (signal) => {
    const { jobs } = await jobsOf(process).call("listJobs", { subject }, signal);
    return jobs.filter((job) => job.kind === kind);
  });
  return (
    <Loaded query={list}>
      {(jobs) => {
        const name = chosen ?? jobs[0]?.name;
        if (!name) return empty;
        return (
          <JobView key={name} process={process} name={name} others={jobs} Curve={Curve}>
            {(result) => children(result as Result)}
          </JobView>
        );
      }}
    </Loaded>
  );
}

interface ViewProps {
  process: string;
  name: string;
  others: Job[];
  Curve?: ComponentType<{ job: Job }>;
  children: (result: unknown) => ComponentChildren;
}

function JobView({ process, name, others, Curve, children }: ViewProps): JSX.Element {
  const query = useQuery(
    [name],
    async (signal) => (await jobsOf(process).call("getJob", { name }, signal)).job,
    {
      poll: (job) => (!job || atWork(job) ? 700 : undefined),
    },
  );
  const cancel = useAction();
  const canEdit = useCanEdit();
  const listedState = others.find((job) => job.name === name)?.state;
  const state = query.data?.state;
  useEffect(() => {
    if (state && listedState && state !== listedState) refreshAll();
  }, [state, listedState]);

  return (
    <Loaded query={query}>
      {(job) =>
        job && (
          <>
            <section class="panel stack" aria-label="Job">
              <div class="panel-head">
                <h2>
                  Job {numberOf(job)}: {stateOf(job)}
                </h2>
                <span class="muted">
                  Started by {job.creator}, {when(job.createTime)}
                  {job.attempts > 1 && `; attempt ${job.attempts}`}
                </span>
                {others.length > 1 && (
                  <SelectField
                    label="Job to show"
                    hideLabel
                    value={name}
                    options={others.map((other) => [other.name, `Job ${numberOf(other)}: ${stateOf(other)}`])}
                    onChange={(other) => amend({ job: other })}
                  />
                )}
                {atWork(job) && canEdit && (
                  <button
                    type="button"
                    disabled={cancel.busy}
                    onClick={() => cancel.run(() => jobsOf(process).call("cancelJob", { name }))}
                  >
                    Cancel job
                  </button>
                )}
              </div>
              <Failure error={cancel.error} />
              <Standing job={job} />
              {Curve ? <Curve job={job} /> : <LossCurve points={job.progress?.lossCurve ?? []} />}
            </section>
            {job.result && children(job.result)}
          </>
        )
      }
    </Loaded>
  );
}

function Standing({ job }: { job: Job }): JSX.Element {
  if (!atWork(job)) {
    const tone = job.state === "JOB_STATE_FAILED" ? "error" : job.result ? "done" : "plain";
    return (
      <Notice tone={tone}>
        {withControls(job.message) || `The job ${job.result ? "succeeded" : "left no result"}.`}
      </Notice>
    );
  }
  const fraction = job.progress?.fraction ?? 0;
  return (
    <div>
      <progress aria-label="Progress" value={fraction} max={1} />
      <p class="muted">
        {Math.floor(fraction * 100)} %: {job.progress?.stage || "waiting for a worker"}. The job goes on if
        you leave this page.
      </p>
    </div>
  );
}
