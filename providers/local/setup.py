"""Takes the local model from a request to a running server. Any step can be done again."""

import logging
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from uuid import UUID, uuid4

from django.db import close_old_connections, connection
from django.db.models.functions import Now

from core.database import OUTAGES
from core.errors import RefusalError
from core.programs import program
from providers.actions import add_model, changing_models
from providers.local import server
from providers.local.actions import LEASE, switch_off, unattended
from providers.local.download import choose_file, download
from providers.local.sources import model_label, model_name
from providers.models import LocalModel, Model, Provider, Route

logger = logging.getLogger(__name__)
Status = LocalModel.Status


class DisownedError(Exception):
    """The set-up was stopped, replaced, or taken over by another worker."""


def begin() -> None:
    """Claim the set-up, and do it on a thread that holds neither a slot nor a shutdown."""
    attempt = uuid4()
    if unattended().update(attempt=attempt, leased_until=Now() + LEASE):
        Thread(target=_work, args=[attempt], name="local-model", daemon=True).start()


def _work(attempt: UUID) -> None:
    finished = Event()
    Thread(target=_keep_lease, args=[attempt, finished], daemon=True).start()
    try:
        # After an outage the lease lapses, and the set-up is claimed afresh.
        with suppress(DisownedError, LocalModel.DoesNotExist, *OUTAGES):
            _set_up_or_fail(LocalModel.objects.get(attempt=attempt))
    finally:
        finished.set()
        connection.close()


def _keep_lease(attempt: UUID, finished: Event) -> None:
    while not finished.wait(LEASE.total_seconds() / 4):
        with suppress(*OUTAGES):
            close_old_connections()
            LocalModel.objects.filter(attempt=attempt).update(leased_until=Now() + LEASE)
    connection.close()


def _set_up_or_fail(local: LocalModel) -> None:
    try:
        _set_up(local)
    except (DisownedError, *OUTAGES):
        raise
    except RefusalError as refusal:
        _fail(local, refusal.message)
    except Exception as error:
        logger.exception("The local model could not be set up")
        _fail(local, f"The set-up failed: {error}")


def _set_up(local: LocalModel) -> None:
    _write(local, status=Status.INSTALLING)
    llama_server = program("llama-server")
    weights = _download(local) if local.repo else Path(local.file)
    with changing_models():  # A stop waits for this, and so finds the server that it must end.
        _write(local, status=Status.LOADING)
        switch_off()
        running = server.launch(llama_server, weights, model_name(local.file))
    window = server.wait_until_loaded(running, lambda: _write(local, status=Status.LOADING))
    with changing_models():
        _write(local, status=Status.READY, provider=_offer(local, running, window))


def _download(local: LocalModel) -> Path:
    _write(local, status=Status.DOWNLOADING, file=local.file or choose_file(local.repo))
    return download(
        local.repo,
        local.file,
        lambda done, total: _write(local, done_bytes=done, total_bytes=total),
    )


def _offer(local: LocalModel, running: server.Server, window: int) -> Provider:
    """Make the running model one that people can pick, in place of its predecessor."""
    provider = Provider.objects.filter(local=local).first() or Provider(
        name="This server", kind=Provider.Kind.COMPATIBLE, dialect=Provider.Dialect.LLAMACPP
    )
    provider.base_url, provider.api_key = f"{running.address}/v1", running.key
    provider.enabled = True
    provider.save()
    name = model_name(local.file)
    known = Model.objects.filter(name=name).exists()
    served_elsewhere = Route.objects.exclude(provider=provider).values("model")
    replaced = provider.routes.exclude(model__in=served_elsewhere).exclude(model__name=name)
    model = add_model(
        provider=provider,
        name=name,
        label="" if known else model_label(local.repo, local.file),
        window=window,
        default=replaced.filter(model__default=True).exists(),
    )
    replaced.delete()
    provider.routes.update(name=name)  # It may be the fallback of other models.
    if not known:  # Or a hosted namesake's price would be charged.
        Model.objects.filter(pk=model.pk).update(input_price=0, cached_price=0, output_price=0)
    return provider


def _fail(local: LocalModel, message: str) -> None:
    launched = local.status == Status.LOADING
    with changing_models():
        _write(local, status=Status.FAILED, error=message)
        if launched:
            switch_off()


def _write(local: LocalModel, **fields: object) -> None:
    if not LocalModel.objects.filter(attempt=local.attempt).update(**fields):
        raise DisownedError
    for field, value in fields.items():
        setattr(local, field, value)
