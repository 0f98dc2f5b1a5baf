/** The API's objects for connectors, and the words for the ways to sign in. */

import type { Schemas } from "../api/types";

export type Connector = Schemas["ConnectorState"];

export const AUTH: Record<Connector["auth"], string> = {
  none: "No key",
  shared_key: "One shared key",
  personal_key: "Each person's own key",
  oauth: "Each person signs in (OAuth)",
};
