"""Compares first tokens in a bare workspace and in one with connectors, skills and memories."""

import asyncio
from functools import partial

from benchmarks.corpus import Corpus
from benchmarks.drivers import Chat, Http
from benchmarks.drivers.cubeplex import API, CubePlex
from benchmarks.figures import Results
from benchmarks.options import Options
from benchmarks.servers import mock_connector
from benchmarks.turns import SHORT_REPLY, WARM_UP, Turn, audit, first_tokens, talk

CONNECTORS, SKILLS, MEMORIES = 20, 100, 1000


async def compare(options: Options, mock: Http, bare: CubePlex, equipped: CubePlex) -> Results:
    corpus = Corpus(options.seed)
    turns: dict[CubePlex, list[Turn]] = {bare: [], equipped: []}
    ask = partial(talk, tokens=SHORT_REPLY, rate=options.rate, timeout=options.timeout)
    with mock_connector(options.out) as url:
        await bare.move_to("Bare")
        await equipped.move_to("Equipped")
        await asyncio.wait_for(_equip(equipped, corpus, url), options.timeout)
        for _ in range(WARM_UP + options.samples):
            about = corpus.sentence()  # In the memories' own words, so that some are recalled.
            for user, taken in turns.items():
                taken.append(await ask(user, Chat(), about=about))
                await asyncio.sleep(0.3)
    results: Results = {}
    for name, taken in zip(("bare", "equipped"), turns.values(), strict=True):
        checked = await audit(mock, taken[WARM_UP:])
        sent = [await mock.call("GET", f"/requests/{turn.id}") for turn in taken if turn.text]
        results[f"reach, {name}"] = {
            **first_tokens(taken[WARM_UP:]),
            **checked,
            "request_bytes": max((record["request_bytes"] for record in sent), default=0),
            "prefixes": len({record["prefix"] for record in sent}),
        }
    return results


async def _equip(user: CubePlex, corpus: Corpus, url: str) -> None:
    own = f"workspaces/{user.workspace}/"
    await user.post("site/private-hosts/", host=url)
    for number in range(CONNECTORS):
        await user.post(f"{own}connectors/", name=f"System {number}", url=url)
    for number in range(SKILLS):
        words = {"description": corpus.sentence(), "instructions": corpus.sentence()}
        await user.post(f"{own}skills/", name=f"skill-{number}", **words)
    for _ in range(MEMORIES):
        await user.post("memories/", workspace=user.workspace, text=corpus.sentence())
    while True:
        listed = await user.call("GET", f"{API}{own}connectors/")
        if all(connector["status"] == "ready" for connector in listed["results"]):
            return
        await asyncio.sleep(0.5)
