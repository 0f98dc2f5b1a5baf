"""Makes a tool of a function that only uses the database."""

from collections.abc import Awaitable, Callable

from agents.tools.results import fitted, room
from agents.tools.tool import Arguments, Call
from conversations.models import Entry
from core.database import database
from core.errors import RefusalError
from providers.exchange import Result


def fresh(call: Entry) -> Entry:
    """Return the call's entry, with its conversation as that is now."""
    return Entry.objects.select_related("conversation__parent", "run__starter").get(pk=call.pk)


def in_database(
    function: Callable[[Entry, Arguments, int], str],
) -> Callable[[Call, Arguments], Awaitable[Result]]:
    """`function` gets the call's entry, its arguments and the room for its result."""

    def work(call: Call, arguments: Arguments) -> str:
        return function(fresh(call.entry), arguments, room(call))

    @fitted
    async def run(call: Call, arguments: Arguments) -> Result:
        try:
            return Result(await database(work, call, arguments))
        except RefusalError as refusal:
            return Result(refusal.message, failed=True)

    return run
