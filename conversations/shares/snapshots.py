"""Chooses what a share link shows. Whatever is not named here stays private."""

from collections.abc import Callable, Iterator
from typing import NotRequired

import orjson
from typing_extensions import TypedDict

from conversations.details import Source
from conversations.models import Entry
from conversations.shapes import Block
from conversations.shares.models import Share
from conversations.state import author_of
from conversations.statuses import UNSETTLED, EntryKind, EntryStatus

# A call's row shows the first of these that it has.
TARGETS = ["command", "pattern", "path", "query", "url"]
TARGET_CHARACTERS = 200
# Other tools' results may quote what the snapshot leaves out, such as an earlier version.
WITH_OUTPUT = {"bash", "read", "write", "edit", "glob", "grep", "web_search"}
KINDS = [
    EntryKind.MESSAGE,
    EntryKind.REPLY,
    EntryKind.TOOL,
    EntryKind.OUTCOME,
    EntryKind.UNDO,
    EntryKind.CLEAR,
]

Redact = Callable[[str], str]


class SharedEntry(TypedDict):
    """An entry of a snapshot. `files` are only names. `author` is empty on a public link."""

    kind: EntryKind
    status: EntryStatus
    author: str
    blocks: list[Block]
    files: list[str]
    sources: NotRequired[list[Source]]


def shared_entries(share: Share, redact: Redact) -> Iterator[SharedEntry]:
    """Yield the conversation as it stands, without what is still being written or run."""
    entries = share.conversation.entries.filter(kind__in=KINDS, superseded=False)
    entries = entries.exclude(status__in=[*UNSETTLED, EntryStatus.CANCELLED, EntryStatus.COMPLETED])
    for entry in entries.select_related("author").order_by("number").iterator(200):
        blocks = _blocks(entry, share.detailed, redact)
        if entry.kind == EntryKind.REPLY and not blocks:
            continue
        shared: SharedEntry = {
            "kind": EntryKind(entry.kind),
            "status": EntryStatus(entry.status),
            "author": "" if share.public or not (author := author_of(entry)) else author["name"],
            "blocks": blocks,
            "files": [redact(name) for name in _file_names(entry)],
        }
        if entry.kind == EntryKind.REPLY and (sources := entry.details.get("sources")):
            shared["sources"] = [
                {"url": redact(each["url"]), "title": redact(each["title"])} for each in sources
            ]
        yield shared


def _file_names(entry: Entry) -> list[str]:
    attached = [each["file"]["name"] for each in entry.details.get("files", ())]
    return attached + entry.details.get("left_out", []) if entry.kind == EntryKind.MESSAGE else []


def _blocks(entry: Entry, detailed: bool, redact: Redact) -> list[Block]:
    if entry.kind == EntryKind.TOOL:
        return _call(entry, detailed, redact)
    if entry.kind not in (EntryKind.MESSAGE, EntryKind.REPLY):
        return []
    return [
        {"type": block["type"], "text": redact(block["text"]), "name": ""}
        for block in entry.blocks
        if block["text"].strip() and block["type"] in ("text", detailed and "thinking")
    ]


def _call(entry: Entry, detailed: bool, redact: Redact) -> list[Block]:
    call, *results = entry.blocks
    name, arguments = call["name"], _arguments(call["text"], redact)
    answered = name == "ask" and entry.status == EntryStatus.DONE  # Those are a person's words.
    ran = name in WITH_OUTPUT and entry.status in (EntryStatus.DONE, EntryStatus.FAILED)
    if not (answered or (detailed and ran)):
        arguments, results = _target(arguments), []
    return [
        {"type": "call", "text": orjson.dumps(arguments).decode(), "name": name},
        *(Block(type="result", text=redact(each["text"]), name="") for each in results),
    ]


def _arguments(text: str, redact: Redact) -> dict[str, object]:
    """Secrets are looked for once the JSON is decoded, since escapes would disguise them."""

    def clean(value: object) -> object:
        if isinstance(value, dict):
            return {name: clean(each) for name, each in value.items()}
        if isinstance(value, list):
            return [clean(each) for each in value]
        return redact(value) if isinstance(value, str) else value

    try:
        arguments = clean(orjson.loads(text))
        orjson.dumps(arguments)  # It writes less deeply than it reads.
    except (orjson.JSONDecodeError, orjson.JSONEncodeError, RecursionError):
        return {}
    return arguments if isinstance(arguments, dict) else {}


def _target(arguments: dict[str, object]) -> dict[str, object]:
    for name in TARGETS:
        if isinstance(whole := arguments.get(name), str):
            start = whole.strip().partition("\n")[0][:TARGET_CHARACTERS]
            return {name: start if start == whole.strip() else f"{start}…"}
    return {}
