"""Finds a model for a subagent, or says why there is none."""

from conversations.models import Run
from conversations.statuses import EntryKind
from core.errors import RefusalError
from providers.models import Level, Model, Provider
from providers.routing import endpoints, usable_models

OWN = "own"


def choose(run: Run, *, model: str, level: str, avoid: str) -> tuple[str, list[str]]:
    """Return the model's name, and the ids of the providers that it must not be called at."""
    models = list(usable_models())
    if model and level:
        raise _refusal("Give a model or a level, not both.")
    if model in Level.values and not _named(models, model):
        model, level = "", model
    if model:
        if not (able := _named(models, model)):
            raise _refusal(f"There is no model “{model}”. There are: {_list(models)}.")
    elif level:
        if not (able := [each for each in models if level in each.levels]):
            raise _refusal(
                f"A site admin has mapped no available model to the level “{level}”. "
                f"Leave it out to use your own model, or name one of: {_list(models)}."
            )
    else:
        able = sorted(models, key=lambda each: each.name != run.model)
    avoided = _providers(run, avoid) if avoid else []
    for each in able:
        if any(endpoint.provider_id not in avoided for endpoint in endpoints(each.name)):
            return each.name, avoided
    raise _refusal(f"Only the provider to avoid serves {_list(able)}.")


def _named(models: list[Model], name: str) -> list[Model]:
    exact = [each for each in models if each.name == name]
    wanted = name.casefold()
    return exact or [m for m in models if wanted in (m.name.casefold(), m.label.casefold())]


def _providers(run: Run, name: str) -> list[str]:
    if name.casefold() == OWN:
        reply = run.entries.filter(kind=EntryKind.REPLY).latest("number")
        return [reply.details["provider_id"]]
    providers, wanted = list(Provider.objects.order_by("created_at")), name.casefold()
    named = [p for p in providers if wanted in (p.name.casefold(), p.kind, p.dialect)]
    if not named:
        names = ", ".join(each.name for each in providers if each.enabled)
        raise _refusal(f"There is no provider “{name}”. There are: {names}.")
    return [str(each.pk) for each in named]


def _list(models: list[Model]) -> str:
    return ", ".join(each.name for each in models)


def _refusal(why: str) -> RefusalError:
    return RefusalError("no_model", f"No subagent was started. {why}")
