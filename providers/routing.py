"""Finds the model that a name means, and the providers that can serve it now."""

from django.db.models import Exists, OuterRef, QuerySet

from core.errors import RefusalError
from core.prepared import prepared
from providers.exchange import Endpoint
from providers.models import Model, Route


def usable_models() -> QuerySet[Model]:
    """Return the models that people can pick, the default first."""
    served = Route.objects.filter(model=OuterRef("pk"), provider__enabled=True)
    return Model.objects.filter(Exists(served)).order_by("-default", "created_at")


_usable_models = prepared(usable_models)


def choose_model(*, asked: str = "", last_used: str = "") -> Model:
    """Return the model for a message: the one asked for, else the last one, else the default."""
    models = {model.name: model for model in _usable_models()}
    if not models:
        message = "No model is set up yet. A site admin can add one under Settings, Models."
        raise RefusalError("no_model", message, status=409)
    if asked and asked not in models:
        message = f"There is no model “{asked}”. Pick another, such as “{next(iter(models))}”."
        raise RefusalError("unknown_model", message)
    return models.get(asked or last_used) or next(iter(models.values()))


def endpoints(model: str) -> list[Endpoint]:
    """Return where `model` can be called, in the order to try."""
    return [endpoint(route) for route in _routes(model)]


@prepared
def _routes(model: str) -> QuerySet[Route]:
    routes = Route.objects.filter(model__name=model, provider__enabled=True)
    return routes.select_related("model", "provider")


def endpoint(route: Route) -> Endpoint:
    provider, model = route.provider, route.model
    return Endpoint(
        provider_id=str(provider.pk),
        provider=provider.name,
        kind=provider.kind,
        dialect=provider.dialect,
        base_url=provider.base_url,
        api_key=provider.api_key,
        model=route.name,
        window=model.window,
        input_price=model.input_price,
        cached_price=model.cached_price,
        output_price=model.output_price,
        reads_images=model.reads_images,
        reads_pdfs=model.reads_pdfs,
    )
