/** The objects of the calls under site/. */

export type Preset = {
  id: string;
  name: string;
  summary: string;
  base_url: string;
  hosted: boolean;
  key_page: string;
  key_variable: string;
  key_found: boolean;
};
export type Provider = {
  id: string;
  name: string;
  preset: string;
  base_url: string;
  has_key: boolean;
  enabled: boolean;
  local: boolean;
};
export type Route = { provider: string; name: string };
export type SiteModel = {
  id: string;
  name: string;
  label: string;
  window: number;
  default: boolean;
  input_price: number | null;
  cached_price: number | null;
  output_price: number | null;
  routes: Route[];
};
export type Offer = { name: string; label: string; window: number; reported: boolean };
export type Trial = { reply: string; seconds: number; window: number | null };
export type LocalModel = {
  label: string;
  source: string;
  status: "installing" | "downloading" | "loading" | "ready" | "stopped" | "failed";
  done_bytes: number;
  total_bytes: number;
  error: string;
  provider: string | null;
};
export type LocalState = {
  suggestion: { label: string; repo: string; bytes: number; licence: string };
  current: LocalModel | null;
};
