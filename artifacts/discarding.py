"""Removes from storage what only one conversation uses. Its forks keep what they share."""

from contextlib import suppress

from django.core.files.storage import default_storage
from django.db import transaction

from artifacts.models import VersionFile
from artifacts.uploads import discard_stored
from conversations.models import Attachment, Conversation
from workspaces import idempotency


def discard_artifacts(conversation: Conversation) -> None:
    folder = f"artifacts/{conversation.pk}"
    own = VersionFile.objects.filter(version__conversation=conversation)
    keys = set(own.values_list("key", flat=True))
    with suppress(FileNotFoundError):  # A copy that was cut short has content and no row.
        keys.update(f"{folder}/{name}" for name in default_storage.listdir(folder)[1])
    others = VersionFile.objects.exclude(version__conversation=conversation)
    for key in keys:
        if not others.filter(key=key).exists():
            default_storage.delete(key)
    for emptied in {folder, *(key.rpartition("/")[0] for key in keys)}:
        with suppress(OSError):  # It is not empty.
            default_storage.delete(emptied)


def discard_attachments(conversation: Conversation) -> None:
    for pk in conversation.attachments.values_list("pk", flat=True):
        with transaction.atomic():
            # Sending holds this lock, so no message can take the file up while it goes.
            file = Attachment.objects.select_for_update().defer("parts").get(pk=pk)
            if not file.conversations.exclude(pk=conversation.pk).exists():
                discard_stored(file)
                idempotency.forget_answers(about=pk)
                file.delete()
