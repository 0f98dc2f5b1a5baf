"""What the rest of the product may ask of workers. Each request is a hint and may be lost."""

from enum import StrEnum
from uuid import UUID

from core import jobs
from core.bus import Channel

CHANNEL = Channel("workers")


class Hint(StrEnum):
    STOP = "stop"
    RESEND = "resend"  # Somebody joined mid-reply and needs the text so far.
    TASKS = "tasks"  # A background task of this conversation is to be started or stopped.


def wake(run_id: UUID) -> None:
    jobs.wake("agents.look_at_run", str(run_id))


def tell_holder(run_id: UUID, hint: Hint) -> None:
    CHANNEL.publish(f"{hint} {run_id}".encode())


def read_hint(message: bytes) -> tuple[UUID, Hint]:
    hint, run_id = message.decode().split()
    return UUID(run_id), Hint(hint)
