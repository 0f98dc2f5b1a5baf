"""Says which sandbox something uses, and how that sandbox is set up."""

from uuid import UUID

from sandboxes.client import Sandbox
from workspaces.models import Project, Workspace


def sandbox_for(key: UUID, workspace: Workspace, project: Project | None = None) -> Sandbox:
    if project is None:
        return Sandbox(str(key), workspace_id=str(workspace.pk))
    folder = project.folder.path if project.folder and key == project.pk else ""
    return Sandbox(str(key), folder, project.variables, workspace_id=str(workspace.pk))


def project_sandbox(project: Project) -> Sandbox:
    return sandbox_for(project.pk, project.workspace, project)
