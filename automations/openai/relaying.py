"""Follows a request's run to its end, and passes what the agent says to the client."""

import asyncio
from typing import Any
from uuid import UUID

import orjson

from automations.narration import Break, Json, Narration
from automations.openai.answers import Answer
from automations.openai.attending import decline
from automations.openai.errors import run_failure
from automations.openai.models import Completion
from conversations.live.hub import hub
from conversations.live.identity import Identity, identify
from conversations.live.listener import Listener
from conversations.models import Entry
from conversations.state import entry_state
from conversations.statuses import EntryStatus
from core.database import database
from core.errors import RefusalError
from core.formats import to_json
from core.handover import Message

KEEP_ALIVE_EVERY = 5
CREATED = 1  # The `seq` of the change that stored the history.
CUT_SHORT = ("output_limit", "step_limit")  # The text so far is the answer.
RESTARTED = RefusalError(
    "reply_interrupted",
    "The model was cut off, and its next try did not go on from the text that was already sent. "
    "The turn was stopped. Send the request again.",
    status=502,
)
STOPPED = RefusalError(
    "run_stopped",
    "The turn was stopped, by a person or because its request was given up. It may have acted "
    "already, so a retry does not run it again. Send a new request, streamed if it takes long.",
    status=409,
)
GONE = RefusalError(
    "not_found", "The conversation was deleted, or you have left its workspace.", status=404
)


class Relay:
    def __init__(self, completion: Completion, answer: Answer, *, streamed: bool) -> None:
        # A repeat of an ended turn only reads it. What goes on there now is a person's own.
        self._attends = completion.run.ended_at is None
        self.at_work = self._attends  # Whether it has a run or a background task to wind up.
        self._completion, self._answer, self._streamed = completion, answer, streamed
        self._narration = Narration(str(completion.run_id))
        self._declined: set[str] = set()
        self._quiet_until = 0.0

    async def run(self, identity: Identity, scope: Message) -> None:
        try:
            self._postpone_keep_alive()
            while not await self._follow(identity):
                # The hub also hangs up on changes that do no harm, such as joining a workspace.
                identity = await database(identify, scope)
        except Exception as error:
            await self._answer.fail(error)

    async def _follow(self, identity: Identity) -> bool:
        """Return whether the run was seen to its end."""
        with hub().listening(identity) as listener:
            hub().follow(listener, self._completion.conversation_id, CREATED)
            while event := await self._next(listener):
                await self._take(event, identity)
                if outcome := self._narration.outcome:
                    await self._end(outcome)
                    return True
        return False

    async def _next(self, listener: Listener) -> Json | None:
        while True:
            try:
                async with asyncio.timeout_at(self._quiet_until if self._streamed else None):
                    notice = await listener.outbox.get()
            except TimeoutError:
                await self._answer.keep_alive()
                self._postpone_keep_alive()
                continue
            if notice is None:
                return None
            if notice.type == "gone":
                raise GONE.again()
            if notice.type in ("change", "delta"):
                return dict(orjson.loads(notice.json))

    async def _take(self, event: Json, identity: Identity) -> None:
        if event["type"] == "change":
            if event["reset"]:  # It holds only the newest page.
                event["entries"] = await database(_entries_of, self._completion.run_id, event)
            if self._attends:
                await self._attend(event, identity)
        for piece in self._narration.take(event):
            if not self._streamed:
                continue
            if piece is Break.RESTART:
                raise RESTARTED.again()
            await self._answer.say(piece)
            self._postpone_keep_alive()

    async def _attend(self, state: Json, identity: Identity) -> None:
        self.at_work = bool(state["run"] or state["tasks"]["unfinished"])
        for card in state["run"]["cards"] if state["run"] else ():
            if card["id"] not in self._declined:
                self._declined.add(card["id"])
                await database(decline, card["id"], identity.user)

    async def _end(self, outcome: Json) -> None:
        if outcome["status"] == EntryStatus.STOPPED:
            raise STOPPED.again()
        if (cause := outcome["error"]) and cause["code"] not in CUT_SHORT:
            raise run_failure(cause)
        reason = "length" if cause else "stop"
        run = self._completion.run  # A snapshot's totals may be older than its entries.
        await database(run.refresh_from_db, fields=["usage"])
        await self._answer.finish(self._narration.final, reason, run.usage)

    def _postpone_keep_alive(self) -> None:
        self._quiet_until = asyncio.get_running_loop().time() + KEEP_ALIVE_EVERY


def _entries_of(run: UUID, state: Json) -> Any:
    first = state["entries"][0]["number"]
    earlier = Entry.objects.filter(run=run, number__lt=first).select_related("author")
    shown = [entry_state(entry) for entry in earlier.order_by("number")]
    return orjson.loads(to_json(shown)) + state["entries"]
