"""The tools that list the workspace's artifacts, and read one."""

from pathlib import PurePosixPath
from uuid import UUID

from django.core.files.storage import default_storage
from django.db.models import Q
from pydantic import Field

from agents.tools.arguments import SystemText, ToolArguments
from agents.tools.prior.reach import find, note_use
from agents.tools.results import fitted, room
from agents.tools.stored import fresh, in_database
from agents.tools.tool import Call, Tool
from artifacts import readers
from artifacts.library import newest_in, paths_of
from artifacts.models import Version, VersionFile
from artifacts.previews import MAX_READ_BYTES, OFFICE
from artifacts.readers.encodings import guess
from conversations.models import Entry
from conversations.visibility import seen_from
from core.database import database
from core.errors import RefusalError
from core.text import part
from providers.exchange import Result
from sandboxes.client import Sandbox

RESULTS, FILES = 25, 100


class List(ToolArguments):
    query: SystemText = Field("", max_length=200, description="Words of its title or path.")


class Read(ToolArguments):
    conversation: UUID
    number: int = Field(ge=1, lt=2**31)
    file: SystemText = Field("", description="One of a folder's files.")
    offset: int = Field(0, ge=0)


def listing(call: Entry, arguments: List, room: int) -> str:
    words = [Q(title__icontains=word) | Q(path__icontains=word) for word in arguments.query.split()]
    found = list(newest_in(seen_from(call.conversation)).filter(*words)[: RESULTS + 1])
    note_use(call, [each.conversation for each in found[:RESULTS]])
    more = ["[There are more. Narrow the query.]"] if found[RESULTS:] else []
    return "\n".join([*map(_line, found[:RESULTS]), *more]) or "No artifact matches."


@fitted
async def read(call: Call, arguments: Read) -> Result:
    try:
        file, others, sandbox = await database(_choose, call, arguments)
        text = await readers.in_turn(lambda: sandbox.redact(_text_of(file)))
    except RefusalError as refusal:
        return Result(refusal.message, failed=True)
    return Result(part(f"{others}{text}", arguments.offset, room(call)))


def _choose(call: Call, arguments: Read) -> tuple[VersionFile, str, Sandbox]:
    conversation = find(fresh(call.entry), arguments.conversation)
    version = conversation.versions.filter(artifact=arguments.number).order_by("number").last()
    if version is None:
        raise RefusalError("not_found", f"That conversation has no artifact {arguments.number}.")
    paths = paths_of(version)
    files = f"Its files: {', '.join(paths[:FILES])}{', and more' if paths[FILES:] else ''}."
    if (file := version.files.filter(path=arguments.file or paths[0]).first()) is None:
        raise RefusalError("not_found", f"It has no such file. {files}")
    others = f"{files} This is {file.path}:\n\n" if version.folder and not arguments.file else ""
    return file, others, conversation.sandbox


def _text_of(file: VersionFile) -> str:
    if file.size > MAX_READ_BYTES:
        return f"[It is over {MAX_READ_BYTES >> 20} MB, which is too large to read.]"
    with default_storage.open(file.key, "rb") as stored:
        data = stored.read()
    if PurePosixPath(file.path).suffix.lower() in OFFICE | {".pdf"}:
        reading = readers.read(data, file.path)
        cut = "" if reading.whole else "\n[The rest of the file cannot be read here.]"
        return "\n".join(reading.parts) + cut or "[It has no text.]"
    if encoding := guess(data):
        return str(data.decode(encoding, errors="replace")) or "[It is empty.]"
    return f"[It is not text. It has {file.size:,} bytes.]"


def _line(version: Version) -> str:
    return (
        f"“{version.title}”, {version.kind}, {version.path}, {version.created_at:%Y-%m-%d}: "
        f"conversation={version.conversation_id} number={version.artifact}"
    )


LIST = Tool(
    "list_artifacts",
    "List what was presented in the workspace's conversations, the newest first.",
    List,
    in_database(listing),
    sandboxed=False,
)
READ = Tool("read_artifact", "Read a listed artifact as text.", Read, read, sandboxed=False)
