"""The tool that rereads old entries exactly, after a summary has replaced them."""

from collections.abc import Iterator
from uuid import UUID

from pydantic import Field

from agents import context, transcript
from agents.tools.arguments import ToolArguments
from agents.tools.results import fitted, room
from agents.tools.tool import Call, Tool
from conversations import private
from conversations.models import Conversation, Entry
from conversations.statuses import EntryKind
from core.database import database
from providers.exchange import Result

DESCRIPTION = """\
Reread earlier entries of this conversation word for word, by number or by a phrase in them. \
Use it when a summary has replaced them and you need an exact value, wording or result."""

ENTRIES_AT_ONCE = 500


class Arguments(ToolArguments):
    first: int = Field(1, ge=0, lt=2**31, description="The entry number to start at.")
    last: int = Field(0, ge=0, description="The entry number to end at; 0 for no end.")
    contains: str = Field("", description="Only entries with this text, in any case.")
    offset: int = Field(0, ge=0, description="Characters of the first entry to skip.")


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    text = await database(_read, call.entry, arguments, room(call))
    return Result(text or "No entry matches.")


def _read(call: Entry, arguments: Arguments, room: int) -> str:
    shown, offset = "", arguments.offset
    for item, text in _matches(call.conversation_id, arguments):
        number = item.number
        if item.private and item.kind == EntryKind.TOOL and "private" not in call.details:
            private.mark(call)
        if len(shown) + len(text) - offset > room:
            if shown:
                return f"{shown}[More follows: call again with first={number}.]"
            more = f"[Cut: call again with first={number} and offset={offset + room}.]"
            return f"{text[offset : offset + room]}\n{more}"
        shown, offset = f"{shown}{text[offset:]}\n", 0
    return shown.rstrip()


def _matches(conversation_id: UUID, arguments: Arguments) -> Iterator[tuple[context.Item, str]]:
    conversation = Conversation.objects.get(pk=conversation_id)
    clears = conversation.entries.filter(kind=EntryKind.CLEAR).order_by("number")
    # What a clear made the agent forget stays forgotten, and the present batch is not history.
    first = max(arguments.first, clears.values_list("number", flat=True).last() or 0)
    end = conversation.entries.filter(kind=EntryKind.REPLY).latest("number").number
    end = min(end, arguments.last + 1) if arguments.last else end
    for start in range(first, end, ENTRIES_AT_ONCE):
        stop = min(start + ENTRIES_AT_ONCE, end)
        for item in context.items(conversation_id, start, stop, conversation.seq):
            text = transcript.written(item)
            if text and arguments.contains.casefold() in text.casefold():
                yield item, text


TOOL = Tool("reread", DESCRIPTION, Arguments, run, sandboxed=False)
