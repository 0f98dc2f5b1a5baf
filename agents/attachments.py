"""Tells the model about a message's files, and copies them and its skills into the sandbox."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import PurePosixPath
from typing import NamedTuple

from django.core.files.storage import default_storage

from agents.skills.placing import place_picked
from conversations.attachments import is_recoded, needs_consent
from conversations.details import Attached, Unplaced
from conversations.leases import Lease, holding
from conversations.models import Attachment
from core.database import database
from providers.exchange import Enclosure
from sandboxes.client import Sandbox, SandboxUnavailableError
from sandboxes.streams import CutOffError, FileRefusalError

WITHHELD = "Not in the sandbox, which others can see: its sender did not agree to a copy."
RECODED = "That copy is UTF-8, whatever it declares; the original bytes are beside it as .original."


class Copy(NamedTuple):
    key: str
    path: str
    skill: bool = False  # Then `key` is its name.


def enclosure(attached: Attached) -> Enclosure:
    file, path = attached["file"], attached["path"]
    where = f"The whole file is in the sandbox at /workspace/{path}" if path else WITHHELD
    if path and attached["recoded"]:
        where += f"\n{RECODED}"
    heading = f"<note>Attached: {escape(file['name'], False)} ({file['facts']}). {where}</note>"
    text = attached["text"].replace("</file>", "<\\/file>")
    return Enclosure(heading, text and f"<file>\n{text}\n</file>", attached["media"])


async def place(lease: Lease, sandbox: Sandbox) -> str:
    """Copy in the files that are not there yet, and return what went wrong. Safe to repeat."""
    problems = []
    seen, copies = await database(_copies, lease)
    for copy in copies:
        try:
            if copy.skill:
                await place_picked(sandbox, copy.key)
                continue
            # It ignores itself too, so that neither Git nor a turn's diff sees the folder.
            await _create(sandbox, str(PurePosixPath(copy.path).with_name(".gitignore")), [b"*\n"])
            await _create(sandbox, copy.path, _stored(copy.key))
        except FileRefusalError as refusal:
            problems.append(f"{copy.path} could not be copied in: {refusal.message}")
        except (SandboxUnavailableError, CutOffError) as refusal:
            return refusal.message  # They stay due.
        except FileNotFoundError:
            problems.append(f"{copy.path} could not be copied in: it is no longer stored.")
    await database(_done, lease, seen)
    return "\n".join(problems)


def _copies(lease: Lease) -> tuple[list[Unplaced], list[Copy]]:
    with holding(lease) as (change, _):
        # The conversation may have moved, or its project been opened, since they were sent.
        guarded = needs_consent(root := change.conversation.root)
        due = [each for each in root.unplaced if each["agreed"] or not guarded]
    copies = []
    for each in due:
        if "skill" in each:
            copies.append(Copy(each["id"], each["path"], skill=True))
            continue
        file = Attachment.objects.defer("parts").get(pk=each["id"])
        if is_recoded(file):
            copies.append(Copy(file.converted, each["path"]))
            copies.append(Copy(file.original, f"{each['path']}.original"))
        else:
            copies.append(Copy(file.original, each["path"]))
    return root.unplaced, copies


def _stored(key: str) -> Iterator[bytes]:
    with default_storage.open(key) as file:
        yield from file.chunks()


async def _create(sandbox: Sandbox, path: str, chunks: Iterable[bytes]) -> None:
    try:
        await sandbox.upload(path, chunks, taken="refuse")
    except FileRefusalError as refusal:
        if refusal.code != "exists":
            raise


def _done(lease: Lease, seen: list[Unplaced]) -> None:
    with holding(lease) as (change, _):
        later = [each for each in change.main.conversation.unplaced if each not in seen]
        change.main.edit(unplaced=later)
