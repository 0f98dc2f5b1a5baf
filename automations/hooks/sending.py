"""Sends deliveries as coroutines: one at a time for a webhook, and all webhooks side by side."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Lock, Thread
from uuid import UUID

import httpx2
import standardwebhooks
from django.utils import timezone

from automations.hooks import outbox
from automations.hooks.models import WebhookDelivery
from core import outbound
from core.background import Background
from core.database import database
from core.errors import RefusalError

TIMEOUT = 10
SLOTS = 256  # Open connections. Past that, webhooks take turns.


class Sender:
    def __init__(self) -> None:
        self.background = Background()
        self._slots = asyncio.Semaphore(SLOTS)
        self._has_more: dict[UUID, bool] = {}  # For each webhook that is being sent to.

    def take(self, webhooks: list[UUID]) -> None:
        for webhook in webhooks:
            if webhook not in self._has_more:
                self.background.start(self._drain(webhook))
            self._has_more[webhook] = True

    async def _drain(self, webhook: UUID) -> None:
        try:
            while self._has_more[webhook]:
                async with self._slots:
                    self._has_more[webhook] = False
                    if claim := await database(outbox.claim, webhook):
                        await database(outbox.settle, claim.delivery, await _try(claim))
                        self._has_more[webhook] = True
        finally:
            del self._has_more[webhook]


_running: list[tuple[asyncio.AbstractEventLoop, Sender]] = []
_starting = Lock()


def hand_over(webhooks: list[UUID]) -> None:
    """Return at once. The loop is not the runs', so a name that resolves slowly delays no turn."""
    with _starting:
        if not _running:
            loop = asyncio.SelectorEventLoop()  # Every uvloop shares four threads for names.
            loop.set_default_executor(ThreadPoolExecutor(SLOTS, "webhook names"))
            Thread(target=loop.run_forever, name="webhooks", daemon=True).start()
            _running.append((loop, Sender()))
    ((running, sender),) = _running
    running.call_soon_threadsafe(sender.take, webhooks)


async def _try(claim: outbox.Claim) -> outbox.Outcome:
    began, status, error = time.monotonic(), None, ""
    try:
        async with asyncio.timeout(TIMEOUT):
            status = await _post(*claim)
    except TimeoutError:
        error = f"No answer within {TIMEOUT} seconds."
    except RefusalError as refusal:
        error = refusal.message
    except (httpx2.ConnectError, httpx2.InvalidURL, UnicodeError) as failure:
        error = f"Could not connect: {str(failure)[:200].rstrip('.')}."
    except (httpx2.HTTPError, OSError):
        error = "The connection ended without an HTTP answer."
    else:
        if 300 <= status < 400:
            error = f"The receiver answered {status}. Redirects are not followed."
        elif not 200 <= status < 300:
            error = f"The receiver answered {status}."
    milliseconds = round((time.monotonic() - began) * 1000)
    return outbox.Outcome(status=status, error=error, milliseconds=milliseconds)


async def _post(delivery: WebhookDelivery, private_hosts: list[str]) -> int:
    """Return the answer's status. Its body is never read, so it may be endless."""
    webhook, now = delivery.webhook, timezone.now()
    signer = standardwebhooks.Webhook(webhook.secret)
    headers = {
        "content-type": "application/json",
        "user-agent": "CubePlex",
        "webhook-id": str(delivery.pk),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": signer.sign(str(delivery.pk), now, delivery.body),
    }
    async with (
        outbound.client(private_hosts, timeout=None, follow_redirects=False) as http,
        http.stream("POST", webhook.url, content=delivery.body, headers=headers) as answer,
    ):
        return answer.status_code
