"""Makes a creating call safe to repeat with the same `Idempotency-Key`."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, TypeVar, cast
from uuid import UUID

import orjson
from django.core.files import File
from django.db import IntegrityError, transaction
from django.db.models import Func, TextField, Value
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import RefusalError
from core.formats import to_json
from workspaces.access import person
from workspaces.models import IdempotencyKey

LIFETIME = timedelta(days=1)
HEADER = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="Repeating the call with this key, within a day, gives the first answer again.",
)
KEY_REUSED = RefusalError(
    "key_reused",
    "This Idempotency-Key was used for a different request. Send a new key.",
    status=422,
)
Handler = TypeVar("Handler", bound=Callable[..., Response])


class ShownOnce(Response):
    """The answer to a creating call, with secrets that are null in the copy kept for a repeat."""

    def __init__(self, data: dict[str, Any], **secrets: str) -> None:
        super().__init__({**data, **secrets}, status=201)
        self.kept = {**data, **dict.fromkeys(secrets)}


def idempotent(handler: Handler) -> Handler:
    """Store the handler's answer in the same transaction as its work. A refusal is not stored."""

    @wraps(handler)
    def once(view: Any, request: Request, *args: Any, **kwargs: Any) -> Response:
        if not (key := request.headers.get(HEADER.name)):
            return handler(view, request, *args, **kwargs)
        check_key(key)
        # Not orjson, which refuses some JSON that a client may send, such as a 70-bit number.
        asked = json.dumps([request.path, request.data], sort_keys=True, default=_contents)
        fingerprint = hashlib.sha256(asked.encode()).hexdigest()
        record = IdempotencyKey(user=person(request), key=key, fingerprint=fingerprint)
        try:
            with transaction.atomic():
                record.save()  # A twin request waits here, on the unique index, for our commit.
                response = handler(view, request, *args, **kwargs)
                kept = response.kept if isinstance(response, ShownOnce) else response.data
                record.status, record.body = response.status_code, to_json(kept)
                record.save(update_fields=["status", "body"])
        except IntegrityError:
            if record.pk is not None:
                raise
            return _replay(record)
        return response

    return cast(Handler, extend_schema(parameters=[HEADER])(once))


def check_key(key: str) -> None:
    if len(key) > 255 or not key.isprintable():
        raise RefusalError("invalid", "An Idempotency-Key is up to 255 printable characters.")


def forget_answers(*, about: UUID) -> None:
    """Blank the answers that name this id. Their keys stay, so a repeat makes nothing anew."""
    text = Func("body", Value("escape"), function="encode", output_field=TextField())
    gone = {"code": "purged", "message": "What this call made has been deleted for good."}
    naming = IdempotencyKey.objects.alias(text=text).filter(text__contains=str(about))
    naming.update(status=410, body=to_json(gone))


def _contents(upload: "File[bytes]") -> list[str | None]:
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    return [upload.name, digest.hexdigest()]


def _replay(repeat: IdempotencyKey) -> Response:
    first = IdempotencyKey.objects.get(user=repeat.user, key=repeat.key)
    if first.fingerprint != repeat.fingerprint:
        raise KEY_REUSED.again()
    return Response(orjson.loads(first.body), first.status, headers={"Idempotent-Replayed": "true"})
