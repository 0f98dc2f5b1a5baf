/** The objects of the calls under site/. */

import type { Schemas } from "../api/types";

export type LocalModel = Schemas["LocalModel"];
export type LocalState = Schemas["LocalState"];
export type Offer = Schemas["Offer"];
export type Preset = Schemas["Preset"];
export type Provider = Schemas["Provider"];
export type Route = Schemas["Route"];
export type SiteModel = Schemas["SiteModel"];
export type Trial = Schemas["Trial"];
