"""Has a worker question a provider. Only the provider's id crosses the broker, never its key."""

from collections.abc import Callable
from typing import Any

from core import jobs
from core.errors import RefusalError
from providers.models import Provider


def ask_offers(provider: Provider) -> Any:
    return _result(jobs.ask("providers.list_offers", str(provider.pk), timeout=30))


def ask_trial(provider: Provider, name: str) -> Any:
    return _result(jobs.ask("providers.try_model", str(provider.pk), name, timeout=110))


def answer(probe: Callable[..., object], provider_id: str, *args: str) -> dict[str, Any]:
    """Run a probe in the worker. A refusal travels back as data, or Celery would log a crash."""
    try:
        return {"result": probe(Provider.objects.get(pk=provider_id), *args)}
    except Provider.DoesNotExist:
        return {"refusal": ["not_found", "The provider has just been removed."]}
    except RefusalError as refusal:
        return {"refusal": [refusal.code, refusal.message]}


def _result(reply: dict[str, Any]) -> Any:
    if "refusal" in reply:
        raise RefusalError(*reply["refusal"], status=424)
    return reply["result"]
