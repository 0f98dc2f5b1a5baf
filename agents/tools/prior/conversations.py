"""The tools that search the workspace's other conversations, and read one."""

from uuid import UUID

from pydantic import Field

from agents import context, transcript
from agents.tools.arguments import SystemText, ToolArguments
from agents.tools.prior.reach import find, note_use
from agents.tools.stored import in_database
from agents.tools.tool import Tool
from conversations.models import Conversation, Entry
from conversations.search.finding import search_first
from conversations.shapes import Match
from conversations.statuses import EntryKind
from conversations.visibility import seen_from
from core.errors import RefusalError
from core.text import part

RESULTS, TURNS, ENTRIES = 10, 3, 200
CALL_CHARACTERS, TEXT_CHARACTERS = 300, 3000


class Search(ToolArguments):
    query: SystemText = Field(description="A few words, which must all occur. Empty: the latest.")


class Read(ToolArguments):
    conversation: UUID
    before: int = Field(0, ge=0, description="Read the turns before this entry number.")
    entry: int = Field(0, ge=0, lt=2**31 - 1, description="Read only this entry, in full.")
    offset: int = Field(0, ge=0)


def search(call: Entry, arguments: Search, room: int) -> str:
    assert call.run
    rows = seen_from(call.conversation).exclude(pk=call.conversation.root_id)
    rows = rows.order_by("-active_at")
    if arguments.query.strip():
        found = search_first(call.run.starter, rows, arguments.query, RESULTS)
    else:
        found = [(row, None) for row in rows[:RESULTS]]
    note_use(call, [row for row, _ in found])
    if not found:
        return "No conversation that all readers of this one may see matches. Try fewer words."
    return "\n\n".join(_hit(row, match) for row, match in found)


def read(call: Entry, arguments: Read, room: int) -> str:
    if arguments.conversation == call.conversation.root_id:  # A clear must stay forgotten.
        raise RefusalError("invalid", "That is the present conversation. Use `reread`.")
    other = find(call, arguments.conversation)
    if not (number := arguments.entry):
        return f"{_heading(other)}\n\n{_turns(other, arguments.before, room)}"
    items = context.items(other.pk, number, number + 1, other.seq)
    if not items or not (text := transcript.written(items[0])):
        raise RefusalError("not_found", f"Entry {number} is not a message, a reply or a tool call.")
    return part(text, arguments.offset, room)


def _turns(other: Conversation, before: int, room: int) -> str:
    end = min(before or other.length + 1, other.length + 1)
    first, turns, shown = max(end - ENTRIES, 1), 0, list[str]()
    most = room // 2
    for item in reversed(context.items(other.pk, first, end, other.seq)):
        limit = CALL_CHARACTERS if item.kind == EntryKind.TOOL else TEXT_CHARACTERS
        text = transcript.written(item)
        if len(text) > (limit := min(limit, most)):
            text = f"{text[:limit]}… [In full: entry={item.number}]\n"
        if turns == TURNS or (room := room - len(text) - 1) < 0:
            first = item.number + 1
            break
        shown.append(text)
        turns += item.kind == EntryKind.MESSAGE
    earlier = [f"[For earlier turns: before={first}]\n"] if first > 1 else []
    return "\n".join(filter(None, [*earlier, *reversed(shown)])) or "Nothing was said."


def _heading(row: Conversation) -> str:
    return f"“{row}”, last active {row.active_at:%Y-%m-%d}, /c/{row.pk}"


def _hit(row: Conversation, match: Match | None) -> str:
    if match is None:
        return _heading(row)
    return f"{_heading(row)}\n#{match['entry']}: {match['before']}{match['text']}{match['after']}"


SEARCH = Tool(
    "search_conversations",
    "Search the workspace's other conversations. Link to one as [title](/c/ID).",
    Search,
    in_database(search),
    sandboxed=False,
)
READ = Tool(
    "read_conversation",
    "Read the last turns of another conversation, or one entry of it, such as a tool's result.",
    Read,
    in_database(read),
    sandboxed=False,
)
