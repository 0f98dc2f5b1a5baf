"""The measurements, made on one running product through its driver."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import TypeVar, cast

from benchmarks import reach
from benchmarks.corpus import MORE_QUERIES, QUERIES, Corpus, planted
from benchmarks.drivers import Chat, Driver, Http, UnsupportedError
from benchmarks.drivers.cubeplex import CubePlex
from benchmarks.figures import Figures, Results, cpu_seconds, memory, spread
from benchmarks.options import SCENARIOS, Options
from benchmarks.servers import Server
from benchmarks.turns import SHORT_REPLY, WARM_UP, audit, first_tokens, talk

DEPTHS, IN_VIEW = (200, 20_000), 150  # Entries. A turn is two messages, and three entries.
ADMIN_PAGES = {
    "index": "",
    "runs": "conversations/run/",
    "failed runs": "conversations/run/?status=failed",
    "conversations": "conversations/conversation/",
    "audit log": "workspaces/auditrecord/",
    "run lookup": "conversations/run/?q={run}",
}
T = TypeVar("T")


async def measure(
    options: Options, server: Server, driver: type[Driver], model_url: str, skipped: Collection[str]
) -> Results:
    async with AsyncExitStack() as exits:
        bench = Bench(options, server, driver, Http(model_url), exits)
        exits.push_async_callback(bench.mock.close)
        steps = {
            name: getattr(bench, name.replace("-", "_"))
            for name in SCENARIOS
            if name in options.scenarios and name not in skipped
        }
        if "memory" in steps and len(set(options.scenarios)) > 1:
            steps["memory, after the run"] = partial(bench.memory, "after the run")
        for name, step in steps.items():
            try:
                await step()
            except UnsupportedError as reason:
                bench.report(name, {"skipped": str(reason)})
            except Exception as error:  # Keep the other scenarios' figures.
                bench.report(name, {"error": f"{type(error).__name__}: {error}"})
    return bench.results


class Bench:
    """Each of SCENARIOS is a method."""

    def __init__(
        self,
        options: Options,
        server: Server,
        driver: type[Driver],
        mock: Http,
        exits: AsyncExitStack,
    ) -> None:
        self.options, self.server, self.mock = options, server, mock
        self.results: Results = {}
        self._driver, self._exits = driver, exits
        self._talk = partial(talk, rate=options.rate, timeout=options.timeout)
        self._users: dict[int, Driver] = {}
        self._corpus_owner: Driver | None = None

    def report(self, row: str, figures: Figures) -> None:
        self.results[row] = figures
        summary = " ".join(f"{name}={value}" for name, value in figures.items())
        print(f"  {row}: {summary}", file=sys.stderr)

    async def memory(self, moment: str = "idle") -> None:
        await asyncio.sleep(5)
        self.report(f"memory, {moment}", memory(self.server.pids))

    async def first_token(self) -> None:
        user, long_chat = await self._stored_chat("long chat", self.options.history)
        await user.open(long_chat)
        for history in (self.options.history, 0):
            turns = []
            for _ in range(WARM_UP + self.options.samples):
                chat = long_chat if history else Chat()
                turns.append(await self._talk(user, chat, tokens=SHORT_REPLY))
                await asyncio.sleep(0.5)  # Work left over from one turn must not delay the next.
            turns = turns[WARM_UP:]
            figures = first_tokens(turns) | await audit(self.mock, turns, history=history)
            self.report(f"first token, {f'{history} messages' if history else 'new chat'}", figures)

    async def burst(self) -> None:
        pids, tokens = self.server.pids, self.options.tokens
        for size in self.options.users:
            users = await self._signed_in(range(1, size + 1))
            await self._talk(users[0], Chat(), tokens=SHORT_REPLY)
            await asyncio.sleep(2)
            server, client, started = cpu_seconds(pids), time.process_time(), time.monotonic()
            turns = await asyncio.gather(*(self._talk(u, Chat(), tokens=tokens) for u in users))
            wall, client = time.monotonic() - started, time.process_time() - client
            await asyncio.sleep(2)  # Saving after the last token is part of the cost.
            server = cpu_seconds(pids) - server
            lags = [lag for turn in turns for lag in turn.lags]
            figures = first_tokens(turns) | spread("token_lag", lags, 50, 99)
            if lags:
                figures["server_cpu_s_per_1k_tokens"] = round(server / len(lags) * 1000, 3)
            figures |= {"wall_s": round(wall, 1), "client_cpu_s": round(client, 1)}
            self.report(f"burst, {size} users", figures | await audit(self.mock, turns))

    async def open(self) -> None:
        size = self.options.open_messages
        user, chat = await self._stored_chat("chat to open", size)
        figures, count = await self._timed(partial(user.open, chat))
        self.report(f"open, {size} messages", figures | {"messages_loaded": count})

    async def depth(self) -> None:
        """Compare a short and a very long conversation of which the model sees as much."""
        [user] = await self._signed_in([0])
        if not isinstance(user, CubePlex):
            raise UnsupportedError("it compares CubePlex with itself")
        for entries in DEPTHS:
            _, chat = await self._stored_chat(f"{entries} entries", entries // 3 * 2)
            await user.summarise(chat, keep=IN_VIEW)
            figures, _ = await self._timed(partial(user.open, chat))
            turns, sends = [], []
            for _ in range(WARM_UP + self.options.samples):
                turns.append(await self._talk(user, chat, tokens=SHORT_REPLY))
                sends.append(user.acknowledged - turns[-1].started)
                await asyncio.sleep(0.1)
            figures = {"open_p50_ms": figures["time_p50_ms"]} | spread("send", sends[WARM_UP:], 50)
            figures |= first_tokens(turns[WARM_UP:]) | await audit(self.mock, turns[WARM_UP:])
            self.report(f"depth, {entries} entries", figures)

    async def list(self) -> None:
        figures, titles = await self._timed((await self._owner()).list_chats)
        self.report(f"list, {self.options.chats} chats", figures | {"rows": len(titles)})

    async def search(self) -> None:
        user = await self._owner()
        for name, query in QUERIES.items():
            figures, titles = await self._timed(partial(user.search, query))
            right = {
                f"chat {number}"
                for number in range(self.options.chats)
                if set(query.split()) <= set(planted(number).split())
            }
            figures |= {"rows": len(titles), "wrong_rows": sum(t not in right for t in titles)}
            self.report(f"search, {name}", figures | {"matching_chats": len(right)})

    async def million(self) -> None:
        """Search and administer a large site, on which one person sees nearly all and one few."""
        if self._driver is not CubePlex:
            raise UnsupportedError("it measures CubePlex alone")
        numbers = [max(self.options.users) + 2, max(self.options.users) + 3]
        owner, other = cast(Sequence[CubePlex], await self._signed_in(numbers))
        started = time.monotonic()
        await self._store_corpus(owner, 1000)
        run = await owner.multiply(times=self.options.thousands, other=numbers[1])
        messages = self.options.thousands * 1000 * self.options.chat_messages
        seconds = round(time.monotonic() - started)
        self.report("million, stored", {"messages": messages, "wall_s": seconds})
        for who, user in (("sees most", owner), ("sees few", other)):
            figures, titles = await self._timed(user.list_chats)
            self.report(f"million, {who}, list", figures | {"rows": len(titles)})
            for name, query in (QUERIES | MORE_QUERIES).items():
                figures, titles = await self._timed(partial(user.search, query))
                self.report(f"million, {who}, {name}", figures | {"rows": len(titles)})
        for name, path in ADMIN_PAGES.items():
            figures, _ = await self._timed(partial(owner.admin_page, path.format(run=run)))
            self.report(f"million, admin, {name}", figures)

    async def reach(self) -> None:
        if self._driver is not CubePlex:
            raise UnsupportedError("it compares CubePlex with itself")
        numbers = [max(self.options.users) + 4, max(self.options.users) + 5]
        users = cast(Sequence[CubePlex], await self._signed_in(numbers))
        for row, figures in (await reach.compare(self.options, self.mock, *users)).items():
            self.report(row, figures)

    async def _signed_in(self, numbers: Sequence[int]) -> Sequence[Driver]:
        if new := [number for number in numbers if number not in self._users]:
            await self._driver.add_accounts(self.server, new)
        for number in new:
            user = self._driver(self.server, number)
            self._exits.push_async_callback(user.close)
            await asyncio.wait_for(user.sign_in(), self.options.timeout)
            self._users[number] = user
        return [self._users[number] for number in numbers]

    async def _stored_chat(self, title: str, size: int) -> tuple[Driver, Chat]:
        [user] = await self._signed_in([0])
        [chat] = await user.store({title: Corpus(self.options.seed).history(size)})
        return user, chat

    async def _owner(self) -> Driver:
        """Return the person who owns the large corpus, and no other chat."""
        if self._corpus_owner is None:
            [user] = await self._signed_in([max(self.options.users) + 1])
            await self._store_corpus(user, self.options.chats)
            self._corpus_owner = user
        return self._corpus_owner

    async def _store_corpus(self, user: Driver, chats: int) -> None:
        print(f"  storing {chats} chats", file=sys.stderr)
        corpus = Corpus(self.options.seed)
        histories = {
            f"chat {number}": await asyncio.to_thread(  # Open tabs must go on answering pings.
                corpus.history, self.options.chat_messages, planted(number)
            )
            for number in range(chats)
        }
        await user.store(histories)
        await asyncio.sleep(2)

    async def _timed(self, action: Callable[[], Awaitable[T]]) -> tuple[Figures, T]:
        seconds = []
        for _ in range(WARM_UP + self.options.samples):
            started = time.monotonic()
            result = await asyncio.wait_for(action(), self.options.timeout)
            seconds.append(time.monotonic() - started)
        return spread("time", seconds[WARM_UP:], 50, 95), result
