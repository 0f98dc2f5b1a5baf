/** A webhook's events and the statuses of its deliveries, in words. */

import type { Schemas } from "../api/types";
import type { Tone } from "../ui/Notice";

export type Webhook = Schemas["Webhook"];
export type Delivery = Schemas["WebhookDelivery"];
export type EventName = Webhook["events"][number];

export const EVENTS: Record<EventName, string> = {
  "run.completed": "A run completed",
  "run.failed": "A run failed",
  "run.stopped": "A run was stopped",
  "run.waiting": "A run waits for a person",
  "task.status_changed": "A task’s status changed",
};
export const EVENT_NAMES = Object.keys(EVENTS) as EventName[];

export const STATUSES: Record<Delivery["status"], { label: string; tone?: Tone }> = {
  pending: { label: "Pending", tone: "warning" },
  delivered: { label: "Delivered", tone: "success" },
  failed: { label: "Failed", tone: "error" },
};
