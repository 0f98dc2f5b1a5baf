/** Which project a conversation is in: picked before its first message, or moved later. */

import { ChevronDown, Folder, FolderMinus, Plus } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Project } from "../api/types";
import { moveToProject } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";
import { workspace } from "../conversation/open";
import { navigate } from "../router";
import { Button } from "../ui/Button";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { Notice } from "../ui/Notice";
import { editProject, findProject, projectsIn, recheckProjects, routeProject } from "./projects";

type Props = { conversation: Conversation };

export function projectOf({ id, head }: Conversation): Project | undefined {
  return id.value ? findProject(head.value?.project) : routeProject.value;
}

function Choices({ current, onPick }: { current?: Project; onPick: (id: string | null) => void }) {
  return (
    <MenuGroup label="Project">
      <MenuItem icon={FolderMinus} checked={!current} onSelect={() => onPick(null)}>
        No project
      </MenuItem>
      {projectsIn(workspace.value?.id).map(({ id, name }) => (
        <MenuItem key={id} icon={Folder} checked={id === current?.id} onSelect={() => onPick(id)}>
          {name}
        </MenuItem>
      ))}
    </MenuGroup>
  );
}

/** Under the greeting of a new chat. The draft is the same wherever it starts. */
export function ProjectPicker() {
  const current = routeProject.value;
  const name = current?.name ?? "No project";
  const face = (
    <>
      <span class="truncate">{name}</span>
      <ChevronDown />
    </>
  );
  const trigger = { small: true, class: "picker", icon: Folder, children: face };
  return (
    <Menu label="Project" trigger={{ ...trigger, "aria-label": `Project: ${name}` }}>
      <Choices
        current={current}
        onPick={(id) => navigate(id ? `/p/${id}` : `/w/${workspace.value?.id}`)}
      />
      <MenuGroup>
        <MenuItem icon={Plus} onSelect={() => editProject("new")}>
          New project
        </MenuItem>
      </MenuGroup>
    </Menu>
  );
}

/** In a conversation's menu. */
export function MoveChoices({ conversation }: Props) {
  if (!projectsIn(workspace.value?.id).length) return null;
  return (
    <Choices current={projectOf(conversation)} onPick={(id) => moveToProject(conversation, id)} />
  );
}

/** Before a conversation's title. */
export function ProjectCrumb({ conversation }: Props) {
  const [id, project] = [conversation.head.value?.project, projectOf(conversation)];
  useEffect(() => {
    if (id && !project) recheckProjects(); // A teammate has made it since the list was fetched.
  }, [id, project]);
  if (!project) return null;
  return (
    <a class="project-crumb" href={`/p/${project.id}`} aria-label={`Project: ${project.name}`}>
      <Folder />
      <span class="truncate">{project.name}</span>
    </a>
  );
}

/** Over the composer, while the project's files are not ready. */
export function ProjectNotice({ conversation }: Props) {
  const project = projectOf(conversation);
  if (!project || project.status === "ready") return null;
  const step = project.git_url && !project.cloned ? "clone" : "set-up script";
  if (project.status === "preparing") {
    return <Notice>The project's {step} is running. The agent's tools will wait for it.</Notice>;
  }
  const details = (
    <Button small onClick={() => editProject(project.id)}>
      Details
    </Button>
  );
  return (
    <Notice tone="warning" actions={details}>
      The project's {step} failed.
    </Notice>
  );
}
