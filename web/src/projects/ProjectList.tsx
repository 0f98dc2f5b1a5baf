/** Projects in the sidebar: their list, or the heading of the one that is open. */

import { ChevronLeft, Folder, FolderOpen, Plus, Settings2, Users } from "lucide-preact";
import type { Project } from "../api/types";
import { workspace } from "../conversation/open";
import { Button, IconButton } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { Spinner } from "../ui/Spinner";
import { editedProject, editProject, projectsIn, showAllConversations } from "./projects";
import "./projects.css";

const OPEN = "Open to the workspace";
const ProjectDialog = lazy(() => import("./ProjectDialog"));

export function ProjectList() {
  return (
    <section class="project-list" aria-label="Projects">
      <header>
        <h2>Projects</h2>
        <IconButton small icon={Plus} label="New project" onClick={() => editProject("new")} />
      </header>
      {projectsIn(workspace.value?.id).map((project) => (
        <a key={project.id} class="row" href={`/p/${project.id}`}>
          <Folder />
          <span class="truncate">{project.name}</span>
          {project.open && (
            <span class="row-open" role="img" aria-label={OPEN} title={OPEN}>
              <Users />
            </span>
          )}
          {project.status === "preparing" && <Spinner />}
        </a>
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
        <IconButton
          small
          icon={Settings2}
          label="Project settings"
          onClick={() => editProject(project.id)}
        />
      </div>
    </div>
  );
}

export function ProjectEditor() {
  const id = editedProject.value;
  return <div class="project-editor">{id && <ProjectDialog key={id} id={id} />}</div>;
}
