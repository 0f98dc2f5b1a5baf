"""Takes in a file for a message, and forgets those that were never sent."""

from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from artifacts import readers
from artifacts.names import showable
from conversations.models import Attachment, Conversation
from conversations.visibility import visible_to
from core.errors import RefusalError
from workspaces.models import User, Workspace

UNSENT_LIFETIME = timedelta(days=30)
TOO_LARGE = RefusalError(
    "too_large",
    f"The file is over {settings.MAX_ATTACHMENT_BYTES >> 20} MB. Attach a smaller one, "
    "or ask a site admin to raise the limit.",
    status=413,
)


def take_in(*, workspace: Workspace, uploader: User, sent: "File[bytes]") -> Attachment:
    """Read and store a file, and return its unsaved row. It is too slow for a transaction."""
    if sent.size > settings.MAX_ATTACHMENT_BYTES:
        raise TOO_LARGE.again()
    name, data = showable(sent.name or ""), sent.read()
    reading, pk = readers.read(data, name), uuid4()

    def store(part: str, content: bytes) -> str:
        return default_storage.save(f"attachments/{pk}.{part}", ContentFile(content))

    return Attachment(
        id=pk,
        workspace=workspace,
        uploader=uploader,
        name=name,
        size=len(data),
        original=store("original", data),
        converted=store("converted", reading.converted) if reading.converted else "",
        converted_size=len(reading.converted),
        kind=reading.kind,
        media_type=reading.media_type,
        facts=reading.facts,
        parts=reading.parts,
        whole=reading.whole,
        pages=reading.pages,
        pixels=reading.pixels,
    )


def attachments_of(user: User) -> QuerySet[Attachment]:
    """Return the person's unsent uploads, and those of conversations that they can see."""
    in_sight = Exists(visible_to(user).filter(attachments=OuterRef("pk")))
    sent = Exists(Conversation.objects.filter(attachments=OuterRef("pk")))
    unsent = Q(~sent, uploader=user)
    return Attachment.objects.filter(unsent | in_sight, workspace__members__user=user)


def discard_stored(file: Attachment) -> None:
    for key in filter(None, (file.original, file.converted)):
        default_storage.delete(key)


def forget_unsent() -> None:
    unsent = Attachment.objects.filter(
        conversations=None, created_at__lt=timezone.now() - UNSENT_LIFETIME
    )
    for file in unsent.defer("parts"):
        with transaction.atomic():
            # Sending holds this lock. Once we have it, a fresh look sees whether it was sent.
            Attachment.objects.select_for_update().filter(pk=file.pk).values("pk").first()
            deleted, _ = unsent.filter(pk=file.pk).delete()
        if deleted:
            discard_stored(file)
