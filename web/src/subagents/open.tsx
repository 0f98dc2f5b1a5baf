/** Opens a subagent's conversation in the side panel. Back leads to Agent activity. */

import { batch } from "@preact/signals";
import type { Schemas } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { showDetail, showTab } from "../panel/state";
import { lazy } from "../ui/lazy";

const SubagentView = lazy(() => import("./SubagentView"));

export function showSubagent(conversation: Conversation, { number, name }: Schemas["SubagentTag"]) {
  const content = <SubagentView parent={conversation} number={number} />;
  batch(() => {
    showTab(conversation, "agents");
    showDetail(conversation, { key: `subagent/${number}`, title: name, content });
  });
}
