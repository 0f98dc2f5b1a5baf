"""The order in which `up` starts things. Each `yield` hands a tick back to the supervisor."""

import time
from collections.abc import Callable, Iterator

from core import home
from core.errors import RefusalError
from cubeplex.launcher import address, postgres, schema, services, terminal
from cubeplex.launcher.services import Service
from cubeplex.launcher.supervision import Supervision

# One of these that keeps dying before the first healthy moment will not mend by itself.
ESSENTIAL = ("postgres", "valkey", "daphne", "worker")
DEATHS_AT_START = 3
PATIENCE_SECONDS = 60


def steps(supervision: Supervision, stores: list[Service]) -> Iterator[None]:
    supervision.start(*stores, services.sandbox_host())
    if not schema.is_current():
        yield from _migrate(supervision)
    supervision.start(*services.product())
    own = {*supervision.services, "welcome"}
    for _ in _announce(supervision):
        _match_added(supervision, own)
        yield


def _migrate(supervision: Supervision) -> Iterator[None]:
    if home.PRIVATE_POSTGRES:
        yield from _wait(supervision, postgres.is_ready)
        terminal.say("Preparing the database...")
    supervision.start(services.django_command("migrate", "--no-input", "--verbosity=0"))
    yield from _wait(supervision, lambda: supervision.exit_status("migrate") is not None)
    if supervision.exit_status("migrate"):
        message = "The database could not be prepared; mend the cause above, then start again."
        raise RefusalError("migrate_failed", message)
    schema.mark_current()


def _announce(supervision: Supervision) -> Iterator[None]:
    """Print the address once it answers, then idle for ever."""
    yield from _wait(supervision, address.is_healthy)
    terminal.say(f"CubePlex is running at {home.URL} (Ctrl+C stops it).")
    supervision.start(services.django_command("welcome"))
    while True:
        yield


def _wait(supervision: Supervision, condition: Callable[[], bool]) -> Iterator[None]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        for name in ESSENTIAL:
            if supervision.deaths[name] >= DEATHS_AT_START:
                message = f"{name} cannot start; see {home.LOGS / name}.log for the cause."
                raise RefusalError("cannot_start", message)
        if time.monotonic() > deadline:
            terminal.say(f"Still starting. The logs are in {home.LOGS}.", repeat=False)
        yield


def _match_added(supervision: Supervision, own: set[str]) -> None:
    """Run exactly the programs that the product has asked for."""
    wanted = services.added()
    for name in supervision.services.keys() - own:
        if supervision.services[name] != wanted.get(name) or supervision.is_retiring(name):
            supervision.retire(name)
    supervision.start(*(wanted[name] for name in wanted.keys() - supervision.services.keys()))
