/** The items of a project's menu that archive its conversations and remove it. */

import { Archive, Trash2 } from "lucide-preact";
import type { Project, Schemas } from "../api/types";
import { attempt } from "../conversation/commands";
import { refreshRows } from "../sidebar/rows";
import { MenuGroup, MenuItem } from "../ui/Menu";
import { toast } from "../ui/Toasts";
import { removeProject, toTheEnd } from "./actions";
import { ask, Name } from "./Confirm";
import { useAnswer } from "./useAnswer";
import { count, type Stakes } from "./words";

export function ProjectTidyItems({ project }: { project: Project }) {
  const { asked } = useAnswer<Schemas["ProjectTidying"]>(`projects/${project.id}/tidying/`);
  const archive = async () => askToArchive(project, (await asked).archive);
  const remove = async () => askToRemove(project, (await asked).remove ?? undefined);
  return (
    <MenuGroup>
      <MenuItem icon={Archive} onSelect={() => attempt(archive)}>
        Archive all conversations
      </MenuItem>
      {project.can_manage && (
        <MenuItem icon={Trash2} onSelect={() => attempt(remove)}>
          Remove project
        </MenuItem>
      )}
    </MenuGroup>
  );
}

function askToArchive(project: Project, stakes: Stakes): void {
  if (!stakes.conversations) {
    toast("This project has no conversation that you can archive.", "accent");
    return;
  }
  const text = (
    <>
      This hides and freezes those in <Name>{project.name}</Name> that you may archive. Restore them
      in Settings, under Archived.{stakes.queued > 0 && " Up next is emptied."}
    </>
  );
  const act = async () => {
    const done = await toTheEnd(`projects/${project.id}/archive/`).finally(refreshRows);
    toast(`Archived ${count(done, "conversation")}.`);
  };
  const title = `Archive ${count(stakes.conversations, "conversation")}?`;
  ask({ title, text, verb: "Archive", mild: true, stakes, act });
}

function askToRemove(project: Project, stakes?: Stakes): void {
  const held = stakes?.conversations ?? 0;
  const text = (
    <>
      <Name>{project.name}</Name>
      {held > 0 && ` and its ${count(held, "conversation")}`} will be gone
      {project.open && " for everyone"}. Only a site admin can undo that.
      {project.folder && ` The files in ${project.folder} are not touched.`}
    </>
  );
  const act = async (keepShares: boolean) => {
    await removeProject(project, keepShares);
    const slow = stakes?.runs || stakes?.tasks;
    toast(slow ? "Removed. Its work may take a moment to stop." : "Removed.");
  };
  ask({ title: "Remove this project?", text, verb: "Remove", stakes, act });
}
