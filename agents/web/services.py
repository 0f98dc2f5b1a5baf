"""Sets services up, and finds the one that a call is to use."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from agents.web.models import Service
from core.errors import RefusalError
from providers.addresses import clean_address, clean_key, same_server
from providers.models import Provider
from sandboxes.models import private_hosts
from workspaces.audit import auditing
from workspaces.models import User
from workspaces.revisions import revise_all

HOSTED = {
    Service.Api.TAVILY: "https://api.tavily.com",
    Service.Api.OPENAI: "https://api.openai.com/v1",
}
# People paste the address of a call where the address of the API is meant.
CALLS = {Service.Purpose.SEARCH: "/search", Service.Purpose.IMAGES: "/images/generations"}


class Access(NamedTuple):
    service: Service
    private_hosts: list[str]


def access(purpose: Service.Purpose, *, even_off: bool = False) -> Access:
    service = Service.objects.filter(pk=purpose).first()
    if service is None or not (service.enabled or even_off):
        sentence = f"{purpose.label} is not set up. A site admin can do that in Settings."
        raise RefusalError("not_set_up", sentence, status=409)
    return Access(service, private_hosts())


def set_up(
    purpose: Service.Purpose,
    *,
    by: User,
    api: str = Service.Api.OPENAI,
    base_url: str = "",
    api_key: str | None = None,
    **fields: object,
) -> Service:
    """Replace a service's settings. A key of None keeps the saved one, for the same server."""
    usual = HOSTED.get(Service.Api(api), "")
    address = _address(base_url or usual).removesuffix(CALLS[purpose])
    with _changing(purpose, by):
        if api_key is None:
            api_key = _saved_key(purpose, api, address)
        key = "" if api == Service.Api.SEARXNG else clean_key(api_key)
        if address == usual and not key:
            raise RefusalError("key_needed", f"Enter an API key from {Service.Api(api).label}.")
        fields |= {"api": api, "base_url": address, "api_key": key}
        return Service.objects.update_or_create(fields, purpose=purpose)[0]


def remove(purpose: Service.Purpose, *, by: User) -> None:
    with _changing(purpose, by):
        Service.objects.filter(pk=purpose).delete()


@contextmanager
def _changing(purpose: Service.Purpose, by: User) -> Iterator[None]:
    with auditing(Service.objects.filter(pk=purpose), by=by):
        yield
        revise_all()


def _address(typed: str) -> str:
    try:
        return clean_address(Provider.Kind.COMPATIBLE, typed)
    except RefusalError:
        sentence = (
            "Give the service's full address, starting with https:// or http://, "
            "without a password, a “?” or a “#”."
        )
        raise RefusalError("invalid_address", sentence) from None


def _saved_key(purpose: Service.Purpose, api: str, address: str) -> str:
    saved = Service.objects.filter(pk=purpose, api=api).first()
    if saved and saved.api_key and not same_server(address, saved.base_url):
        sentence = "A saved key is never sent to another server. Enter the key for the new address."
        raise RefusalError("key_needed", sentence)
    return saved.api_key if saved else ""
