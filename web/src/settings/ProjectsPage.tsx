/** Settings, Projects: those of the open workspace that the person can open. */

import { Ellipsis, Folder, Plus } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Project } from "../api/types";
import { workspace } from "../conversation/open";
import { editProject, projectsIn, recheckProjects } from "../projects/projects";
import { ProjectTidyItems } from "../tidying/ProjectTidyItems";
import { Button } from "../ui/Button";
import { Menu } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Row, Rows } from "./parts";

export default function ProjectsPage() {
  useEffect(recheckProjects, []);
  const projects = projectsIn(workspace.value?.id);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => editProject("new")}>
      New project
    </Button>
  );
  return (
    <Page
      title="Projects"
      description={`Yours, and those that are open to ${workspace.value?.name}.`}
      actions={add}
    >
      <Rows label="Projects">
        {projects.map((project) => (
          <ProjectRow key={project.id} project={project} />
        ))}
        {!projects.length && <li class="muted">There are no projects yet.</li>}
      </Rows>
    </Page>
  );
}

function ProjectRow({ project }: { project: Project }) {
  const { id, name, open, status, git_url, folder } = project;
  const title = (
    <>
      {name}
      {status === "preparing" && <Badge>Setting up</Badge>}
      {status === "failed" && <Badge tone="error">Set-up failed</Badge>}
    </>
  );
  const more = { small: true, icon: Ellipsis, class: "icon", "aria-label": `Actions for ${name}` };
  const facts = [open ? "Open to the workspace" : "Personal", git_url || folder];
  return (
    <Row mark={<Folder />} title={title} hint={facts.filter(Boolean).join(" · ")}>
      <Button small aria-label={`Settings of ${name}`} onClick={() => editProject(id)}>
        Settings
      </Button>
      <Menu label={name} placement="bottom-end" trigger={more}>
        <ProjectTidyItems project={project} />
      </Menu>
    </Row>
  );
}
