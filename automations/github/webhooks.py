"""Takes GitHub's webhooks. One only says "reread this", so a repeat or a late one does no harm."""

import hmac
from typing import Any
from urllib.parse import parse_qs

import orjson
from django.utils import timezone

from conversations.pulls import following
from core import jobs
from core.errors import RefusalError
from core.text import storable
from workspaces.github.models import Repository

UNSIGNED = "Sign the webhook with the secret that is in the project's settings."


def receive(*, body: bytes, signature: str) -> None:
    """All projects share one address, because an App has only one for all its repositories."""
    if not signature:
        raise RefusalError("unsigned", UNSIGNED)
    match _payload(body):
        case {"repository": {"html_url": str(address)}} as payload:
            named = Repository.objects.filter(address__iexact=storable(address))
        case _:
            return  # News of the App itself.
    if not (signers := [each for each in named if _signed(each.webhook_secret, body, signature)]):
        raise RefusalError("bad_signature", UNSIGNED, status=403)
    match payload:
        case {"pull_request": {"number": int(number)}}:
            for repository in signers:
                Repository.objects.filter(pk=repository.pk).update(heard_at=timezone.now())
                if following.hint(repository, number=number):
                    jobs.wake("automations.follow_pull_requests")


def _payload(body: bytes) -> Any:
    """GitHub sends JSON, or by default a form that holds it."""
    try:
        is_form = body.startswith(b"payload=")
        return orjson.loads(parse_qs(body.decode())["payload"][0] if is_form else body)
    except (ValueError, KeyError):
        raise RefusalError("invalid", "The webhook's payload is not JSON.") from None


def _signed(secret: str, body: bytes, signature: str) -> bool:
    expected = f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}"
    return bool(secret) and hmac.compare_digest(expected.encode(), signature.encode())
