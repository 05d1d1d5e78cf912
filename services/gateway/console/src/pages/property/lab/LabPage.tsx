import type { JSX } from "preact";
import { Tabs } from "../../../components/Tabs";
import { ModelPage } from "../ModelPage";
import { Answers } from "./Answers";
import { LiveError } from "./LiveError";
import { Retrain } from "./Retrain";

export function LabPage(): JSX.Element {
  return (
    <ModelPage title="Lab results">
      {(live) => (
        <Tabs
          subject={{ model: live.model }}
          tabs={[
            { view: "error", title: "Error and drift", content: <LiveError live={live} /> },
            { view: "answers", title: "Logged answers", content: <Answers live={live} /> },
            { view: "retrain", title: "Train again", content: <Retrain live={live} /> },
          ]}
        />
      )}
    </ModelPage>
  );
}
