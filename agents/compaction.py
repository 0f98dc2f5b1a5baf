"""Decides when a conversation must be summarised, and which of its entries go."""

from dataclasses import dataclass, replace
from itertools import pairwise

from agents import summaries
from agents.context import Item, View, history
from conversations.details import Details, Memory
from conversations.models import Entry
from conversations.statuses import NEWS, EntryKind
from providers.estimate import estimate_request
from providers.exchange import Request

FULL = 0.85
# Shares of the window that the instructions leave.
TAIL = 0.2
LAST_STEP = 0.45  # The latest results may take more, or the agent would only fetch them again.
LEAST_GAIN = 0.1
MAX_TAIL_TOKENS = 20_000


@dataclass(frozen=True)
class Situation:
    view: View
    request: Request  # What would be sent if nothing were summarised.
    memory: Memory
    window: int

    @property
    def fixed(self) -> int:
        """The tokens of the instructions and tools."""
        return estimate_request(replace(self.request, history=[]))

    @property
    def size(self) -> int:
        """The request's tokens: the provider's last count, and an estimate of what came since."""
        if not self.memory["tokens"]:
            return estimate_request(self.request)
        since = [item for item in self.view.items if item.number > self.memory["entry"]]
        return self.memory["tokens"] + _tokens(since)


def when_full(now: Situation) -> Details | None:
    """Return the plan of a summary if the window is nearly full and a summary would help."""
    if unfinished := _next_part(now):
        return unfinished
    if now.size < now.window * FULL:
        return None
    room = now.window - now.fixed
    cut = _start_of_tail(now.view.items, min(room * TAIL, MAX_TAIL_TOKENS), room * LAST_STEP)
    if _tokens([*_former_request(now.view), *now.view.items[:cut]]) < now.window * LEAST_GAIN:
        return None
    return _plan(now, cut)


def after_overflow(now: Situation) -> Details | None:
    """Return the plan of a summary of all but the messages still to be answered, if any is left."""
    return _plan(now, _start_of_tail(now.view.items, 0, 0))


def on_request(now: Situation, keep: str) -> Details | None:
    plan = _plan(now, len(now.view.items), keep, under_way=False)
    return plan and plan | {"keep": keep}


def is_partial(summary: Entry) -> bool:
    return bool(summary.details["kept_from"] < summary.details["until"])


def _next_part(now: Situation) -> Details | None:
    last = now.view.summary
    if last is None or not is_partial(last):
        return None
    return _plan(now, sum(item.number < last.details["until"] for item in now.view.items))


def _plan(now: Situation, cut: int, keep: str = "", *, under_way: bool = True) -> Details | None:
    """Plan to summarise `items[:cut]`, or as many of them as the model can read at once."""
    view, items = now.view, now.view.items
    request = _present_request(view) if under_way else None
    if cut:
        cuts = [n for n in _steps(items) if 0 < n <= cut]
        part = summaries.most_that_fit(view, cuts, now.window, keep)
        kept_from, until = items[part - 1].number + 1, items[cut - 1].number + 1
    elif view.summary and view.pinned not in (None, request):  # Only a former request can go.
        kept_from = until = view.summary.details["kept_from"]
    else:
        return None
    plan = Details(kept_from=kept_from, until=until, window=now.window)
    if request and request.number < kept_from:
        plan["pinned"] = request.number
    return plan


def _former_request(view: View) -> list[Item]:
    """Return the pinned request, if a later one has taken its place."""
    return [view.pinned] if view.pinned and view.pinned != _present_request(view) else []


def _present_request(view: View) -> Item | None:
    return next(filter(_opens_a_turn, reversed(view.items)), view.pinned)


def _opens_a_turn(item: Item) -> bool:
    return item.kind == EntryKind.MESSAGE and not item.steered


def _steps(items: list[Item]) -> list[int]:
    """Return where the items may be cut, ends included: never between a call and its result."""
    return [*(n for n, item in enumerate(items) if item.kind != EntryKind.TOOL), len(items)]


def _start_of_tail(items: list[Item], budget: float, last_step: float) -> int:
    start = len(items)
    # The present turn's messages and events that the model has not yet answered always stay.
    while start and items[start - 1].kind in (EntryKind.MESSAGE, *NEWS):
        start -= 1
        if _opens_a_turn(items[start]):
            last_step = 0
            break
    for begin, end in reversed(list(pairwise(_steps(items[:start])))):
        size = _tokens(items[begin:end])
        if size > max(budget, last_step):
            break
        start, budget, last_step = begin, budget - size, 0
    return start


def _tokens(items: list[Item]) -> int:
    # A result needs a reply to belong to, and that reply may have been counted already.
    anchor = Item(0, EntryKind.REPLY, "", [])
    return estimate_request(Request("", history([anchor, *items])))
