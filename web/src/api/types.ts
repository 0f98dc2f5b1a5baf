/** The API's objects, by the names that the app uses for them. */

export type Permissions = "read_only" | "ask" | "auto";
export type Effort = "off" | "low" | "medium" | "high" | "max";
export type Me = {
  id: string;
  email: string;
  name: string;
  site_admin: boolean;
  time_zone: string;
  show_tokens: boolean;
};
export type Workspace = {
  id: string;
  name: string;
  role: string;
  can_manage: boolean;
  max_permissions: Permissions;
  allowed_permissions: Permissions[];
};
export type Model = { id: string; name: string; label: string; window: number; default: boolean };
