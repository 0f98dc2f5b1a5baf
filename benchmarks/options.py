"""What a run measures and at what sizes, from the command line."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cubeplex.launcher import ROOT

OURS, SQLITE_PEER, POSTGRES_PEER = "cubeplex", "openwebui-sqlite", "openwebui-postgres"
USUAL = ("memory", "first-token", "burst", "open", "depth", "list", "search")
SCENARIOS = (*USUAL, "million", "reach")
SIZES = {
    "samples": "samples in each sequential measurement",
    "history": "messages in the long chat of first-token",
    "tokens": "tokens in each reply of a burst",
    "rate": "tokens a second in each reply",
    "open_messages": "messages in the chat to open",
    "chats": "chats to list and search",
    "chat_messages": "messages in each of those chats",
    "thousands": "thousands of chats in million",
    "timeout": "seconds before a reply or a request counts as failed",
}


@dataclass
class Options:
    scenarios: Sequence[str] = USUAL
    only: Sequence[str] = ()
    out: Path = ROOT / "build" / "bench"
    seed: int = 1
    users: Sequence[int] = (20, 100, 200)
    samples: int = 30
    history: int = 1000
    tokens: int = 300
    rate: int = 50
    open_messages: int = 2000
    chats: int = 5000
    chat_messages: int = 20
    thousands: int = 50
    timeout: int = 180


def parse(products: Sequence[str]) -> Options:
    parser = argparse.ArgumentParser(
        prog="bin/bench",
        description="Measure CubePlex beside Open WebUI. docs/performance.md gives the method.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add(
        "scenarios",
        nargs="*",
        default=USUAL,
        help="what to measure; also million, reach",
    )
    add("--only", action="append", default=[], choices=products, help="may be repeated")
    add("--out", type=Path, default=Options.out, help="the folder for results.json and the logs")
    add("--seed", type=int, default=Options.seed, help="random seed of the made-up text")
    add("--users", type=numbers, default=Options.users, help="burst sizes, such as 20,100")
    for name, meaning in SIZES.items():
        add(f"--{name.replace('_', '-')}", type=size, default=getattr(Options, name), help=meaning)
    options = Options(**vars(parser.parse_intermixed_args()))
    if unknown := sorted(set(options.scenarios) - set(SCENARIOS)):
        parser.error(f"{unknown[0]} is not one of {', '.join(SCENARIOS)}")
    if any(count % 2 for count in (options.history, options.open_messages, options.chat_messages)):
        parser.error("a number of messages must be even, because each has its reply")
    return options


def size(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def numbers(text: str) -> list[int]:
    return [size(part) for part in text.split(",")]
