/** Starts the app. */

import "./styles/base.css";
import "./ui/ui.css";
import { render } from "preact";
import { App } from "./App";

render(<App />, document.getElementById("app") as HTMLElement);
