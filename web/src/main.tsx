/** Starts the app, or on a share link's page draws only its snapshot. */

import "./styles/base.css";
import "./ui/ui.css";
import { render } from "preact";
import { App } from "./App";
import { SNAPSHOT_ONLY } from "./api/client";
import { lazy } from "./ui/lazy";

const Root = SNAPSHOT_ONLY ? lazy(() => import("./shares/SharedPage")) : App;

render(<Root />, document.getElementById("app") as HTMLElement);
