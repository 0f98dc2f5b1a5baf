"""The agent's loop: takes steps on one run until it ends, waits, is stopped or is lost."""

import asyncio
import logging
from contextlib import suppress

from agents import calls, checkouts, replies, titles
from agents.calls import Batch, Ending
from agents.checkouts import Prepare
from agents.recording import Recorder
from agents.replies import ModelCall
from agents.steps import Await, End, Pause, Step, next_step
from agents.streaming import Broadcaster
from conversations.details import Failure, failure
from conversations.leases import Lease, LeaseLostError, StopRequestedError, holding
from conversations.models import Entry
from conversations.runs import end_run
from conversations.statuses import EntryStatus, RunStatus
from conversations.subagents import waiting
from core.api import INTERNAL
from core.background import Background
from core.database import OUTAGES, database
from core.text import storable
from sandboxes.client import Sandbox

logger = logging.getLogger(__name__)


class Loop:
    def __init__(
        self, lease: Lease, broadcaster: Broadcaster, background: Background, *, sandbox: bool
    ) -> None:
        self.lease, self._sandbox = lease, sandbox
        self._broadcaster, self._background = broadcaster, background
        self._recorder = Recorder(lease)
        self._step: Step | None = None
        self._steps = asyncio.create_task(self._take_steps())

    def interrupt(self) -> None:
        """Drop the step under way, because the run was stopped or is no longer ours."""
        self._steps.cancel()

    async def finish(self) -> None:
        """Wait for the end. If the database fails, the lease lapses and a successor goes on."""
        end = End()
        try:
            if (last := await self._steps) is None:
                return
            end = last
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise  # The worker is shutting down.
        except (LeaseLostError, StopRequestedError):
            pass
        except OUTAGES:
            raise
        except Exception as bug:
            logger.exception("Run %s failed", self.lease.run_id)
            end = End(failure(INTERNAL.code, INTERNAL.message, storable(repr(bug))[:2000]))
        with suppress(LeaseLostError):
            stops = [calls.stop(*call) for call in await database(self._started_calls)]
            endings = await asyncio.gather(*stops)
            await self._recorder.finish()
            await database(self._wind_up, endings, end.error)

    async def _take_steps(self) -> End | None:
        """Return None if a step ended or parked the run, or else how it must be wound up."""
        await self._recorder.resume()
        ended: list[Ending] | None = []
        while ended is not None:
            self._step = await database(next_step, self.lease, ended, sandbox=self._sandbox)
            ended = []
            match self._step:
                case ModelCall() as call:
                    if not await self._call_model(call):
                        return None
                case Batch() as batch:
                    ended = await calls.advance(self.lease, batch, self._recorder)
                case Prepare() as step:
                    if not isinstance(outcome := await checkouts.prepare(step), list):
                        return End(outcome)
                    ended = outcome
                case Pause(seconds):
                    await asyncio.sleep(seconds)
                case Await():
                    await self._recorder.close()
                    await database(self._park)
                    return None
                case End() as end:
                    return end
        return None

    async def _call_model(self, call: ModelCall) -> bool:
        async with self._broadcaster.streaming(call.entry) as stream:
            if call.needs_title:
                self._background.start(titles.write_title(self.lease, call, stream))
            answer = await replies.ask(call, stream)
        if replies.may_end_run(answer):
            await self._recorder.close()
        return await database(replies.finish, self.lease, call, answer)

    def _park(self) -> None:
        with holding(self.lease) as (change, run):
            waiting.park(change, run)

    def _started_calls(self) -> list[tuple[Entry, Sandbox]]:
        with holding(self.lease, stopping=True) as (change, run):
            started = run.entries.filter(status=EntryStatus.RUNNING)
            return [(entry, change.conversation.sandbox) for entry in started]

    def _wind_up(self, endings: list[Ending], error: Failure | None) -> None:
        with holding(self.lease, stopping=True) as (change, run):
            for ending in endings:
                change.settle_call(*ending)
            if run.status != RunStatus.STOPPING:
                return end_run(
                    change, run, RunStatus.FAILED if error else RunStatus.COMPLETED, error
                )
            call = self._step
            streaming = run.entries.filter(status=EntryStatus.STREAMING)
            if isinstance(call, ModelCall) and streaming.filter(pk=call.entry.pk).exists():
                replies.cut_short(change, run, call, EntryStatus.STOPPED)
            end_run(change, run, RunStatus.STOPPED)
