/** The frame: the sidebar beside the page that the address names. */

import { useSignalEffect } from "@preact/signals";
import { Chat } from "./chat/Chat";
import { follow } from "./conversation/connection";
import { openConversation, workspace } from "./conversation/open";
import { readWhatIsOpen } from "./marks/reading";
import { PanelArea } from "./panel/PanelButton";
import { isPanelOpen, onPhone } from "./panel/state";
import { ProjectEditor } from "./projects/ProjectList";
import { navigate, route } from "./router";
import { loadSession, me, models } from "./session";
import { drawerOpen, Sidebar } from "./sidebar/Sidebar";
import { TopBar } from "./sidebar/TopBar";
import { Empty } from "./ui/Empty";
import { lazy, onDemand, Waiting } from "./ui/lazy";
import { Toasts } from "./ui/Toasts";
import "./app.css";

const BoardPage = lazy(() => import("./board/BoardPage"));
const AutomationsPage = lazy(() => import("./automations/AutomationsPage"));
const BookmarksPage = lazy(() => import("./marks/BookmarksPage"));
const LibraryPage = lazy(() => import("./artifacts/LibraryPage"));
const Settings = lazy(() => import("./settings/Settings"));

const session = onDemand(loadSession);

export function App() {
  session.start();
  return me.value ? <Frame /> : <Waiting for={session} />;
}

function Frame() {
  useSignalEffect(settleAddress);
  useSignalEffect(() => follow(openConversation.value));
  useSignalEffect(readWhatIsOpen);
  const covered = onPhone.value && isPanelOpen(openConversation.value);
  return (
    <div class="app">
      <Sidebar />
      <main class="main" inert={drawerOpen.value || covered}>
        <CurrentPage />
      </main>
      <PanelArea conversation={openConversation.value} />
      <ProjectEditor />
      <Toasts />
    </div>
  );
}

/** Leads a site admin to the first model, and gives `/` the address of a workspace. */
function settleAddress(): void {
  if (route.value.page !== "workspace") return;
  if (me.value?.site_admin && !models.value.length) navigate("/settings/models", { replace: true });
  else if (!route.value.id && workspace.value)
    navigate(`/w/${workspace.value.id}`, { replace: true });
}

function CurrentPage() {
  const { page, id } = route.value;
  const conversation = openConversation.value;
  if (conversation) return <Chat key={conversation.key} conversation={conversation} />;

  if (page === "tasks" && id === workspace.value?.id) return <BoardPage workspace={id} />;
  if (page === "automations" && id === workspace.value?.id)
    return <AutomationsPage workspace={workspace.value} />;
  if (page === "bookmarks" && id === workspace.value?.id) {
    return (
      <>
        <TopBar title="Bookmarks" />
        <BookmarksPage workspace={id} />
      </>
    );
  }
  if (page === "library" && id === workspace.value?.id) {
    return (
      <>
        <TopBar title="Library" />
        <LibraryPage workspace={id} />
      </>
    );
  }
  if (page === "settings") return <Settings name={id} />;
  return (
    <>
      <TopBar title="" />
      {page === "workspace" && !id ? (
        <Empty title="You are in no workspace yet">Ask an admin to invite you to one.</Empty>
      ) : (
        <Empty title="Page not found">There is no such page, or you may not see it.</Empty>
      )}
    </>
  );
}
