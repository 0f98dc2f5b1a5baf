/** Most conversations have no sources, so the first screen goes without their list. */

import { lazy } from "../ui/lazy";

export const Sources = lazy(() => import("./Sources"));
