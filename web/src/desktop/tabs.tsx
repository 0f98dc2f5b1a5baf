/** The Browser and Desktop tabs. They are one view, which loads on first use. */

import type { Conversation } from "../conversation/conversation";
import { Empty } from "../ui/Empty";
import { lazy } from "../ui/lazy";

const View = lazy(() => import("./DesktopView"));

const tabOf =
  (browser: boolean) =>
  ({ conversation }: { conversation: Conversation }) =>
    conversation.id.value ? (
      <View conversation={conversation} browser={browser} />
    ) : (
      <Empty title="Nothing to show yet">Send a message first.</Empty>
    );

export const BrowserTab = tabOf(true);
export const DesktopTab = tabOf(false);
