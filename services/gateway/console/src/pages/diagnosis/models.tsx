import type { ComponentChildren, JSX } from "preact";
import type { Query } from "../../api/hooks";
import type { ModelVersion } from "../../api/messages";
import { ModelFrame, type ModelKind, useModelNames } from "../../components/ModelFrame";
import type { FailureCard } from "./messages";

// The process keeps both kinds of model under one set of names.

export const diagnosisKind: ModelKind = {
  process: "diagnosis",
  area: "diagnosis",
  card: "DiagnosisCard",
  invitation: (
    <>
      from past cases, a troubleshooting graph or a BIF network, or run <code>tundish demo</code> for one of a
      mill motor.
    </>
  ),
};

export const failureKind: ModelKind = {
  process: "diagnosis",
  area: "failure",
  card: "FailureCard",
  invitation: (
    <>
      from machines' readings up to their failures, or run <code>tundish demo</code> for one on simulated
      motors.
    </>
  ),
};

export const useNamesOf = (kind: ModelKind): Query<string[]> => useModelNames(kind.process, kind.card ?? "");

export const failureCardOf = (version: ModelVersion): FailureCard =>
  version.card?.details as unknown as FailureCard;

interface Props {
  title: string;
  kind: ModelKind;
  children: (live: ModelVersion) => ComponentChildren;
}

export function ModelPage(props: Props): JSX.Element {
  return <ModelFrame {...props} names={useNamesOf(props.kind)} />;
}
