"""What Django admin's index says: whether the services are alive, and how runs are faring."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from asgiref.sync import async_to_sync
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.http import urlencode
from redis import RedisError

from conversations import workers
from conversations.models import Run
from conversations.statuses import RunStatus
from core.admin_lists import capped_count
from sandboxes import client

SHOWN = 5
MOST = 1000
PATIENCE = 2
OVERDUE = timedelta(seconds=15)  # A live worker takes over a lapsed lease within a second.


@dataclass(frozen=True)
class Service:
    name: str
    alive: bool
    state: str


@dataclass(frozen=True)
class Group:
    """Some runs: the newest few, how many there are, and the query that lists them all."""

    label: str
    status: str
    count: str
    newest: list[Run]
    query: str


def overview() -> dict[str, Any]:
    active, since = Run.objects.filter(ended_at=None), timezone.now() - timedelta(days=1)
    recent = Run.objects.filter(created_at__gte=since)
    return {
        "services": [_workers(), _sandbox_host()],
        "groups": [
            _group("Running", RunStatus.RUNNING, active),
            _group("Queued", RunStatus.QUEUED, active),
            _group("Waiting for a person", RunStatus.WAITING, active),
            _group("Failed in 24 hours", RunStatus.FAILED, recent, created_at__gte=str(since)),
        ],
    }


def _group(label: str, status: RunStatus, among: QuerySet[Run], **query: str) -> Group:
    runs = among.filter(status=status)
    count = capped_count(runs, MOST + 1)
    newest = list(runs.select_related("starter").order_by("-created_at")[:SHOWN])
    counted = f"{MOST:,}+" if count > MOST else f"{count:,}"
    return Group(label, status, counted, newest, urlencode({"status": status, **query}))


def _workers() -> Service:
    try:
        count = workers.CHANNEL.listeners()
    except RedisError:
        return Service("Workers", False, "Unknown: Redis is not answering.")
    if not count:
        return Service("Workers", False, "None is running, so messages wait.")
    running = Run.objects.filter(ended_at=None, status=RunStatus.RUNNING)
    if running.filter(lease_until__lt=timezone.now() - OVERDUE).exists():
        return Service("Workers", False, f"{count} connected, but runs are not being worked on.")
    return Service("Workers", True, f"{count} alive")


def _sandbox_host() -> Service:
    try:
        problem = async_to_sync(client.problem)(PATIENCE)
    except client.SandboxUnavailableError:
        problem = "Not answering, so the agent cannot run commands."
    return Service("Sandbox host", not problem, problem or "Alive")
