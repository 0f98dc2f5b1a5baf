/** How each of the browser's actions reads in a row: before, after, and the argument shown. */

import type { Block } from "../api/types";

const ACTIONS: Record<string, [string, string, string?]> = {
  open: ["Open", "Opened", "url"],
  new_tab: ["Open a tab", "Opened a tab", "url"],
  click: ["Click", "Clicked", "text"],
  hover: ["Point at", "Pointed at", "text"],
  type: ["Type", "Typed", "text"],
  select: ["Choose", "Chose", "text"],
  press: ["Press", "Pressed", "text"],
  scroll: ["Scroll", "Scrolled", "text"],
  upload: ["Upload", "Uploaded", "path"],
  back: ["Go back", "Went back"],
  switch_tab: ["Switch tab", "Switched tab"],
  close_tab: ["Close a tab", "Closed a tab"],
  accept: ["Accept a dialog", "Accepted a dialog", "text"],
  dismiss: ["Dismiss a dialog", "Dismissed a dialog"],
  screenshot: ["Take a screenshot", "Took a screenshot", "path"],
};

export const BROWSER_ACTIONS = new Map(Object.entries(ACTIONS));

/** A call gives only a number. Its result begins by saying which element that was. */
export function elementOf(call: Block, result?: Block): string {
  return (call.name === "browser" && result?.text.match(/^On: (.*)/)?.[1]) || "";
}
