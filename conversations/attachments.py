"""Puts uploaded files on a message, in the form that the message's model can take."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from uuid import UUID

from conversations.details import Attached, File
from conversations.excerpts import excerpts
from conversations.models import Attachment, Conversation
from core.errors import RefusalError
from providers import media
from providers.exchange import Media
from providers.models import Model
from workspaces.models import User

MAX_FILES = 20
# Shares of the model's window.
TEXT_SHARE, PAGES_SHARE, MEDIA_SHARE = 0.3, 0.5, 0.7
MAX_TEXT_TOKENS = 50_000


def attach(
    conversation: Conversation, author: User, ids: Sequence[UUID], model: Model, *, agreed: bool
) -> list[Attached]:
    """Return what a message stores about these files. The conversation's readers now see them."""
    files = _uploaded(conversation, author, list(dict.fromkeys(ids)))
    shown = _media_for(files, model)
    texts = excerpts(files, min(int(model.window * TEXT_SHARE), MAX_TEXT_TOKENS))
    conversation.attachments.add(*files)
    copied = agreed or not needs_consent(conversation)
    return [
        Attached(
            file=described(file),
            text=text,
            media=shown.get(file.pk),
            path=_path(file) if copied else "",
            agreed=agreed,
            recoded=is_recoded(file),
        )
        for file, text in zip(files, texts, strict=True)
    ]


def needs_consent(conversation: Conversation) -> bool:
    """Say whether people who cannot read the conversation can see its sandbox."""
    project = conversation.project if conversation.shares_folder else None
    return bool(project and project.open and not conversation.open)


def is_recoded(file: Attachment) -> bool:
    """Say whether it is text that the sandbox gets as UTF-8, beside its original."""
    return file.kind != Attachment.Kind.IMAGE and bool(file.converted)


def ids_of(files: Sequence[Attached]) -> list[UUID]:
    return [UUID(each["file"]["id"]) for each in files]


def described(file: Attachment) -> File:
    is_image = file.kind == Attachment.Kind.IMAGE
    return {
        "id": str(file.pk),
        "name": file.name,
        "kind": file.kind,
        "size": file.size,
        "facts": file.facts,
        "needs": "reads_images" if is_image else None if file.parts else "reads_pdfs",
    }


def _uploaded(conversation: Conversation, author: User, ids: list[UUID]) -> list[Attachment]:
    if len(ids) > MAX_FILES:
        raise RefusalError("too_many_files", f"A message takes up to {MAX_FILES} files.")
    theirs = Attachment.objects.filter(uploader=author, workspace=conversation.workspace)
    found = theirs.select_for_update(no_key=True).order_by("pk").in_bulk(ids)
    if len(found) < len(ids):
        sentence = "A file is gone, or is not one that you uploaded here. Attach it again."
        raise RefusalError("unknown_file", sentence, status=404)
    return [found[each] for each in ids]


def _media_for(files: list[Attachment], model: Model) -> dict[UUID, Media]:
    """Choose the files that the model looks at. Those that have no text are served first."""
    chosen: dict[UUID, Media] = {}
    for file in sorted(files, key=lambda each: bool(each.parts)):
        if file.kind not in (Attachment.Kind.IMAGE, Attachment.Kind.PDF):
            continue
        is_image = file.kind == Attachment.Kind.IMAGE
        able = model.reads_images if is_image else model.reads_pdfs
        together = [*chosen.values(), _as_media(file)]
        room = model.window * (PAGES_SHARE if file.parts else MEDIA_SHARE)
        fits = media.fit_together(together) and sum(each["tokens"] for each in together) <= room
        if able and fits and (is_image or file.pages):
            chosen[file.pk] = together[-1]
        elif not file.parts:
            raise _unreadable(file, model, able=able)
    return chosen


def _as_media(file: Attachment) -> Media:
    return {
        "name": file.name,
        "media_type": file.media_type,
        "key": file.converted or file.original,
        "size": file.converted_size or file.size,
        "pages": file.pages,
        "tokens": media.tokens(pixels=file.pixels, pages=file.pages),
    }


def _unreadable(file: Attachment, model: Model, *, able: bool) -> RefusalError:
    is_image = file.kind == Attachment.Kind.IMAGE
    if not able:
        what = "an image" if is_image else "a scan with no text"
        sentence = (
            f"“{file.name}” is {what}, which {model.label} cannot read. "
            "Remove it, or pick another model."
        )
        return RefusalError("model_cannot_read", sentence)
    if not is_image and not file.pages:
        sentence = f"“{file.name}” is a protected scan. Save a copy without the protection."
        return RefusalError("encrypted_file", sentence)
    sentence = (
        f"With “{file.name}”, the message has more pictures and pages than {model.label} "
        "takes at once. Send fewer."
    )
    return RefusalError("files_too_large", sentence)


def _path(file: Attachment) -> str:
    """Each file has a folder of its own, so it keeps its name and displaces nothing."""
    name = PurePosixPath(re.sub(r"[^\w .,()+=@-]|^[.-]", "_", file.name))
    stem = name.stem.encode()[:180].decode(errors="ignore")
    return f"attachments/{file.pk.hex[:8]}/{stem}{name.suffix[:12]}"
