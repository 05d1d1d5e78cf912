import type { ComponentChildren, JSX } from "preact";
import { Fragment } from "preact";
import { useContext } from "preact/hooks";
import { plainOptions, SelectField } from "../../components/Fields";
import { Empty } from "../../components/Notice";
import { CallerContext } from "../../shell/caller";
import { amend, useRoute } from "../../shell/route";

const services = ["graph", "link_prediction", "property", "diagnosis", "route", "reasoning_evaluator"];

interface Props {
  title: string;
  children: (service: string) => ComponentChildren;
}

/** An admin's page about the service that its link names. */
export function ServicePage({ title, children }: Props): JSX.Element {
  const { service = "graph" } = useRoute().parameters;
  const admin = useContext(CallerContext)?.role === "ROLE_ADMIN";
  return (
    <>
      <div class="page-head">
        <h1>{title}</h1>
        <SelectField
          label="Service"
          value={service}
          options={plainOptions(services)}
          onChange={(chosen) => amend({ service: chosen })}
        />
      </div>
      {admin ? (
        <Fragment key={service}>{children(service)}</Fragment>
      ) : (
        <Empty title="This page is for admins">Sign in with an admin's token to see it.</Empty>
      )}
    </>
  );
}
