/** Projects in the sidebar: their list, or the heading of the one that is open. */

import { ChevronLeft, Ellipsis, Folder, FolderOpen, Pin, Plus, Users } from "lucide-preact";
import type { Project } from "../api/types";
import { workspace } from "../conversation/open";
import { isMarked } from "../marks/marks";
import { RowWithMenu } from "../sidebar/RowWithMenu";
import { Button, IconButton } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { Menu } from "../ui/Menu";
import { Spinner } from "../ui/Spinner";
import { editedProject, editProject, projectsIn, showAllConversations } from "./projects";
import "./projects.css";

const OPEN = "Open to the workspace";
const ProjectDialog = lazy(() => import("./ProjectDialog"));
const ProjectItems = lazy(() => import("./ProjectItems"));
const MENU = "Project options";

const isPinned = (project: Project) => isMarked("project_pin", project.id);

export function ProjectList() {
  const projects = projectsIn(workspace.value?.id).sort((a, b) => +isPinned(b) - +isPinned(a));
  return (
    <section class="project-list" aria-label="Projects">
      <header>
        <h2>Projects</h2>
        <IconButton small icon={Plus} label="New project" onClick={() => editProject("new")} />
      </header>
      {projects.map((project) => (
        <RowWithMenu
          key={project.id}
          id={project.id}
          href={`/p/${project.id}`}
          menuLabel={MENU}
          preload={ProjectItems.preload}
          items={<ProjectItems project={project} />}
        >
          <Folder />
          <span class="truncate">{project.name}</span>
          {isPinned(project) && (
            <span class="row-open" role="img" aria-label="Pinned" title="Pinned">
              <Pin />
            </span>
          )}
          {project.open && (
            <span class="row-open" role="img" aria-label={OPEN} title={OPEN}>
              <Users />
            </span>
          )}
          {project.status === "preparing" && <Spinner />}
        </RowWithMenu>
      ))}
    </section>
  );
}

export function ProjectHeading({ project }: { project: Project }) {
  return (
    <div class="project-heading">
      <Button small variant="ghost" icon={ChevronLeft} onClick={showAllConversations}>
        All conversations
      </Button>
      <div>
        <FolderOpen />
        <h2 class="truncate">{project.name}</h2>
        <Menu
          label={MENU}
          trigger={{ small: true, class: "icon", icon: Ellipsis, "aria-label": MENU }}
        >
          <ProjectItems project={project} />
        </Menu>
      </div>
    </div>
  );
}

export function ProjectEditor() {
  const id = editedProject.value;
  return <div class="project-editor">{id && <ProjectDialog key={id} id={id} />}</div>;
}
