"""Lists artifacts and their files."""

from django.db.models import Exists, OuterRef, QuerySet

from artifacts.kinds import HOME_PAGE
from artifacts.models import Version
from conversations.models import Conversation


def newest_in(conversations: QuerySet[Conversation]) -> QuerySet[Version]:
    """Return the newest version of each of their artifacts, the most recently changed first."""
    same = {"conversation": OuterRef("conversation"), "artifact": OuterRef("artifact")}
    newer = Version.objects.filter(**same, number__gt=OuterRef("number"))
    newest = Version.objects.filter(~Exists(newer), conversation__in=conversations.values("pk"))
    return newest.select_related("conversation").order_by("-created_at")


def paths_of(version: Version) -> list[str]:
    """Return its files, the main one first."""
    paths = version.files.values_list("path", flat=True)
    return sorted(paths, key=lambda path: (path != HOME_PAGE, path != "README.md", path))
