"""Every change to providers and models. REST, Django admin and `addmodel` all come here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlsplit

from django.contrib.postgres.expressions import ArraySubquery
from django.db import connection, transaction
from django.db.models import Max, OuterRef
from django.db.models.functions import JSONObject

from core.errors import RefusalError
from providers.addresses import clean_address, clean_key, same_server
from providers.known import known_senses, known_window
from providers.models import LocalModel, Model, Provider, Route
from providers.presets import Preset, preset_at, preset_of
from workspaces.audit import auditing
from workspaces.models import User

LOCK = 0x6D6F64656C73  # Any number that no other advisory lock uses.


@contextmanager
def changing_models() -> Iterator[None]:
    """Make changes one at a time. Afterwards every model has a route and one is the default."""
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [LOCK])
        yield
        Model.objects.filter(routes=None).delete()
        if first := Model.objects.order_by("-default", "created_at").first():
            Model.objects.filter(pk=first.pk, default=False).update(default=True)


@contextmanager
def auditing_models(*, by: User | None) -> Iterator[None]:
    """Like `changing_models`, and the audit log gets the change with all that follows from it."""
    routes = Route.objects.filter(model=OuterRef("pk"))
    served_by = ArraySubquery(routes.values(route=JSONObject(provider="provider", name="name")))
    models = Model.objects.annotate(served_by=served_by)
    local = LocalModel.objects.only("repo", "file", "status")
    with changing_models(), auditing(Provider.objects.all(), models, local, by=by):
        yield


def point_provider(provider: Provider, *, base_url: str, api_key: str | None) -> None:
    """Set an address and a key, without saving. A key of None keeps the present one."""
    address = clean_address(provider.kind, base_url)
    if api_key is not None:
        provider.api_key = clean_key(api_key)
    elif provider.api_key and not same_server(address, provider.base_url):
        message = "A saved key is never sent to another server. Enter the key for the new address."
        raise RefusalError("key_needed", message)
    provider.base_url = address


def add_provider(
    *,
    preset: Preset,
    name: str = "",
    base_url: str = "",
    api_key: str = "",
    key_from_environment: bool = False,
) -> Provider:
    address = clean_address(preset.kind, base_url or preset.base_url)
    if key_from_environment and not (api_key := preset.environment_key(address)):
        message = f"The server's environment has no key for {address}. Enter one."
        raise RefusalError("key_needed", message)
    host = urlsplit(address).netloc[:80]
    elsewhere = preset.hosted and address != preset.base_url
    usual = f"{preset.name} ({host})" if elsewhere else preset.name
    return Provider.objects.create(
        name=name or (host if preset.id == "other" else usual),
        kind=preset.kind,
        dialect=preset.dialect,
        base_url=address,
        api_key=clean_key(api_key),
    )


def change_provider(
    provider: Provider,
    *,
    name: str = "",
    base_url: str = "",
    api_key: str | None = None,
    enabled: bool | None = None,
) -> None:
    refuse_local(provider)
    point_provider(provider, base_url=base_url or provider.base_url, api_key=api_key)
    provider.name = name or provider.name
    provider.enabled = provider.enabled if enabled is None else enabled
    provider.save()


def remove_provider(provider: Provider) -> None:
    """Remove a provider, and the models that no other provider serves."""
    refuse_local(provider)
    with changing_models():
        provider.delete()


def refuse_local(provider: Provider) -> None:
    if hasattr(provider, "local"):
        message = "This provider belongs to the local model. Stop, replace or remove that instead."
        raise RefusalError("local_provider", message, status=409)


def provider_at(*, kind: str, base_url: str, api_key: str | None) -> Provider:
    """Return the provider at an address, added or switched on if need be."""
    address = clean_address(kind, base_url)
    with auditing_models(by=None):
        there = Provider.objects.filter(kind=kind, base_url=address).order_by("created_at")
        provider = there.first() or add_provider(preset=preset_at(kind, address), base_url=address)
        if api_key is None and not provider.api_key:
            api_key = preset_of(provider).environment_key(address)
        change_provider(provider, api_key=api_key, enabled=True)
    return provider


def add_model(
    *,
    provider: Provider,
    name: str,
    label: str = "",
    window: int | None = None,
    default: bool = False,
    by: User | None = None,
) -> Model:
    """Add or update a model. If other providers serve it already, this one is its last fallback."""
    senses = known_senses(provider, name)
    new = Model(name=name, label=name, window=window or known_window(provider, name), **senses)
    with auditing_models(by=by):  # Not around the look-up above, which can take seconds.
        model = Model.objects.filter(name=name).first() or new
        model.label, model.window = label or model.label, window or model.window
        model.default = model.default or default
        _save_model(model)
        last = model.routes.aggregate(last=Max("order", default=-1))["last"]
        model.routes.get_or_create(provider=provider, defaults={"name": name, "order": last + 1})
    model.refresh_from_db()
    return model


def change_model(
    model: Model, *, routes: Sequence[tuple[Provider, str]] | None = None, **fields: object
) -> None:
    """Change a model's fields, and its routes: providers in order, each with its id for it."""
    with changing_models():
        model.refresh_from_db()
        for field, value in fields.items():
            setattr(model, field, value)
        _save_model(model)
        if routes is not None:
            _replace_routes(model, routes)
    model.refresh_from_db()


def _save_model(model: Model) -> None:
    """Save a model, taking the default from any other."""
    if model.default:
        Model.objects.exclude(pk=model.pk).update(default=False)
    model.save()


def remove_model(model: Model) -> None:
    with changing_models():
        model.delete()


def _replace_routes(model: Model, routes: Sequence[tuple[Provider, str]]) -> None:
    if not routes or len({provider for provider, _ in routes}) < len(routes):
        raise RefusalError("invalid_routes", "List at least one provider, and each only once.")
    model.routes.all().delete()
    Route.objects.bulk_create(
        Route(model=model, provider=provider, name=name, order=order)
        for order, (provider, name) in enumerate(routes)
    )
