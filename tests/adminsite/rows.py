"""Builds one of everything that Django admin lists or finds."""

from types import SimpleNamespace

from django.utils import timezone

from conversations.models import Attachment, Card, Entry, Run
from conversations.shares.models import Share
from providers.models import Usage
from tests.factories import ConversationFactory, MemberFactory, RouteFactory
from workspaces import audit
from workspaces.models import AuditAction, Project, ServerFolder, Token


def one_of_each(status="completed", **member):
    member = MemberFactory(**member)
    person, workspace = member.user, member.workspace
    project = Project.objects.create(workspace=workspace, creator=person, name="A project")
    conversation = ConversationFactory(
        creator=person, workspace=workspace, project=project, title="A private title"
    )
    ended_at = timezone.now() if status in ("completed", "failed") else None
    run = Run.objects.create(
        conversation=conversation, starter=person, status=status, ended_at=ended_at
    )
    entry = Entry.objects.create(conversation=conversation, number=1, seq=1, kind="tool")
    attachment = Attachment.objects.create(workspace=workspace, uploader=person, size=1)
    attachment.conversations.add(conversation)
    ids = {"person_id": person.pk, "workspace_id": workspace.pk, "run_id": run.pk}
    Usage.objects.create(input=1, cached=0, output=1, model=RouteFactory().name, **ids)
    ServerFolder.objects.create(workspace=workspace, path=f"/{person.pk}")
    audit.record(AuditAction.SHARED, by=person, workspace_id=workspace.pk, target=conversation)
    return SimpleNamespace(
        person=person,
        workspace=workspace,
        project=project,
        conversation=conversation,
        run=run,
        attachment=attachment,
        entry=entry,
        card=lambda: Card.objects.create(run=run, entry=entry, content={}),
        share=Share.objects.create(conversation=conversation, maker=person),
        token=Token.objects.create(user=person, name="A token", digest=str(person.pk)),
    )
