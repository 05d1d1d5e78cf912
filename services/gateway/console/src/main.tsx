import { render } from "preact";
import { watchSession } from "./api/session";
import { App } from "./shell/App";
import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/components.css";
import "./styles/causes.css";
import "./styles/property.css";
import "./styles/diagnosis.css";
import "./styles/route.css";
import "./styles/rules.css";
import "./styles/knowledge.css";
import "./styles/units.css";

watchSession();
const root = document.getElementById("console");
if (root) render(<App />, root);
