"""What became of each firing. It is read from the run, so it is never out of date."""

from typing import Any

from django.db import models
from django.db.models import Case, Exists, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce, NullIf

from automations.schedules.models import Firing
from conversations.models import Entry, Message
from conversations.statuses import RunStatus
from conversations.visibility import visible_to
from workspaces.models import User

SKIPPED, CANCELLED = "skipped", "cancelled"
OUTCOMES = [*RunStatus.values, SKIPPED, CANCELLED]


def firings_seen_by(user: User) -> QuerySet[Any]:
    """Return them newest first, with `outcome`, `reason`, and a `title` if the person may look."""
    text = models.TextField()
    sent = Entry.objects.filter(
        conversation=OuterRef("conversation"), message_id=OuterRef("message")
    )
    unsent = Case(
        When(message=None, then=Value(SKIPPED)),
        When(Exists(Message.objects.filter(pk=OuterRef("message"))), then=Value("queued")),
        default=Value(CANCELLED),
    )
    failure = Subquery(sent.values(why=KeyTextTransform("message", "run__error")))
    return Firing.objects.order_by("-id").annotate(
        outcome=Coalesce(Subquery(sent.values("run__status")), unsent, output_field=text),
        reason=Coalesce(NullIf("problem", Value("")), failure, Value(""), output_field=text),
        title=Subquery(visible_to(user).filter(pk=OuterRef("conversation")).values("title")),
    )
