/** The items of a conversation's menu that archive, restore and delete it. */

import { Archive, ArchiveRestore, Trash2 } from "lucide-preact";
import type { Row, Schemas } from "../api/types";
import { attempt } from "../conversation/commands";
import { MenuGroup, MenuItem } from "../ui/Menu";
import { toast } from "../ui/Toasts";
import { deleteConversation, setArchived } from "./actions";
import { ask, Name } from "./Confirm";
import { useAnswer } from "./useAnswer";
import { inFlight, type Stakes } from "./words";

export function TidyItems({ row }: { row: Row }) {
  const { asked, answer } = useAnswer<Schemas["Tidying"]>(`conversations/${row.id}/tidying/`);
  // A private one is the reader's own, so its menu need not grow when the answer comes.
  if (!(answer?.can_tidy ?? !row.open)) return null;
  const pick = (act: (row: Row, stakes: Stakes) => unknown) => () =>
    attempt(async () => act(row, await asked));
  return (
    <MenuGroup>
      {row.archived ? (
        <MenuItem icon={ArchiveRestore} onSelect={pick(() => setArchived(row.id, false))}>
          Restore
        </MenuItem>
      ) : (
        <MenuItem icon={Archive} onSelect={pick(archive)}>
          Archive
        </MenuItem>
      )}
      <MenuItem icon={Trash2} onSelect={pick(askToDelete)}>
        Delete
      </MenuItem>
    </MenuGroup>
  );
}

async function archive(row: Row, stakes: Stakes): Promise<void> {
  const act = async () => {
    await setArchived(row.id, true);
    toast("Archived. You can find it in Settings, under Archived.");
  };
  if (!inFlight(stakes)) return act();
  const text = (
    <>
      <Name>{row.title}</Name> can be restored later, but its work does not resume
      {stakes.queued ? ", and Up next is emptied" : ""}.
    </>
  );
  ask({ title: "Archive this conversation?", text, verb: "Archive", mild: true, stakes, act });
}

function askToDelete(row: Row, stakes: Stakes): void {
  const text = (
    <>
      <Name>{row.title}</Name> and its artifacts will be gone{row.open && " for everyone"}. Only a
      site admin can bring them back.{row.project && " The project’s files stay."}
    </>
  );
  const act = async (keepShares: boolean) => {
    await deleteConversation(row, keepShares);
    const slow = stakes.runs || stakes.tasks;
    toast(slow ? "Deleted. Its work may take a moment to stop." : "Deleted.");
  };
  ask({ title: "Delete this conversation?", text, verb: "Delete", stakes, act });
}
