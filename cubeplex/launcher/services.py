"""The programs that `up` runs, and how each is started and stopped."""

import signal
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from core import daemons, home
from cubeplex.launcher import postgres, valkey

# Our Python processes log from WARNING up, so whatever they print is worth showing.
EVERY_LINE = r"\S"
PROBLEMS = r"\b(WARNING|ERROR|FATAL|PANIC)\b"


@dataclass(frozen=True)
class Service:
    name: str
    argv: list[str]
    env: Mapping[str, str] = field(default_factory=dict)
    shown: str = EVERY_LINE  # Which lines of its log also go to the terminal.
    stop_signal: signal.Signals = signal.SIGTERM
    stops_last: bool = False  # The others still need it while they stop.
    runs_once: bool = False
    before_restart: Callable[[], None] | None = None


def stores() -> list[Service]:
    """Return the private servers that this home uses, downloading and preparing them."""
    found = []
    if home.PRIVATE_POSTGRES:
        postgres.prepare()
        found.append(
            Service(
                "postgres",
                postgres.command(),
                # An ERROR is also raised in its client, which knows whether it is a problem.
                shown=r"\b(WARNING|PANIC|FATAL):(?!  the database system is)",
                stop_signal=signal.SIGINT,  # SIGTERM would wait for every client to leave.
                stops_last=True,
                before_restart=postgres.clear_remains,
            )
        )
    if home.PRIVATE_VALKEY:
        # Its warnings at start are about saving to disk and TCP, neither of which it does.
        shown = r"\d # (?!WARNING)"
        found.append(Service("valkey", valkey.command(), shown=shown, stops_last=True))
    return found


def product() -> list[Service]:
    """Return the services that need a migrated database."""
    celery = ["celery", "--quiet", "-A", "cubeplex"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    # `migrate` has run Django's checks, which would load every view into each process.
    unchecked = {"CELERY_SKIP_CHECKS": "1"}
    return [
        _python("daphne", ["cubeplex.launcher.daphne"]),
        _python(
            "worker",
            [*celery, "worker", *alone],
            **unchecked,
            PYTHONWARNINGS="ignore:You're running the worker with superuser privileges",
        ),
        _python(
            "beat",
            [*celery, "beat", "--schedule", str(home.HOME / "schedule")],
            **unchecked,
            DJANGO_SETTINGS_MODULE="cubeplex.launcher.beat_settings",
        ),
    ]


def sandbox_host() -> Service:
    return _python("sandboxd", ["sandboxes.sandboxd"])


def added() -> dict[str, Service]:
    """Return the programs that the product asked for through `core.daemons`."""
    return {
        name: Service(name, daemon["argv"], daemon["env"], shown=PROBLEMS)
        for name, daemon in daemons.wanted().items()
    }


def django_command(name: str, *options: str) -> Service:
    return Service(name, [sys.executable, "-m", "cubeplex.cli", name, *options], runs_once=True)


def _python(name: str, arguments: list[str], **env: str) -> Service:
    # glibc would give each thread an arena of its own, and hand little of it back.
    env = {"PYTHONUNBUFFERED": "1", "MALLOC_ARENA_MAX": "2", **env}
    return Service(name, [sys.executable, "-m", "cubeplex.launcher.named", *arguments], env)
