/** Stands in for the composer of an archived conversation. */

import { ArchiveRestore } from "lucide-preact";
import type { Schemas } from "../api/types";
import { keepFocus } from "../chat/Composer";
import { attempt } from "../conversation/commands";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { setArchived } from "./actions";
import { useAnswer } from "./useAnswer";

export default function ArchivedBanner({ id }: { id: string }) {
  const { answer } = useAnswer<Schemas["Tidying"]>(`conversations/${id}/tidying/`);
  const { busy, run } = useAttempt();
  const refused = answer?.can_tidy === false;
  const restore = async () => {
    if (await attempt(() => setArchived(id, false))) requestAnimationFrame(keepFocus);
  };
  const button = (
    <Button small icon={ArchiveRestore} busy={busy} onClick={() => run(restore)}>
      Restore
    </Button>
  );
  return (
    <Notice actions={!refused && button}>
      This conversation is archived.
      {refused && " Its creator or a workspace admin can restore it."}
    </Notice>
  );
}
