/** What can be done to a project from the sidebar. */

import { Pin, PinOff, Settings2 } from "lucide-preact";
import type { Project } from "../api/types";
import { isMarked, setMark } from "../marks/marks";
import { focusRow } from "../sidebar/RowWithMenu";
import { ProjectTidyItems } from "../tidying/ProjectTidyItems";
import { MenuGroup, MenuItem } from "../ui/Menu";
import { editProject } from "./projects";

export default function ProjectItems({ project }: { project: Project }) {
  const pinned = isMarked("project_pin", project.id);
  const togglePin = () => {
    setMark("project_pin", project.id, !pinned);
    focusRow(project.id);
  };
  return (
    <>
      <MenuGroup>
        <MenuItem icon={pinned ? PinOff : Pin} onSelect={togglePin}>
          {pinned ? "Unpin" : "Pin"}
        </MenuItem>
        <MenuItem icon={Settings2} onSelect={() => editProject(project.id)}>
          Settings
        </MenuItem>
      </MenuGroup>
      <ProjectTidyItems project={project} />
    </>
  );
}
