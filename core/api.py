"""Checks REST input, and gives every error the same shape."""

import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from core.database import OUTAGES
from core.errors import RefusalError
from core.validation import faults

logger = logging.getLogger(__name__)

MAX_BODY_BYTES: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
NOT_FOUND = RefusalError("not_found", "There is no such thing, or you may not see it.", status=404)
TOO_LARGE = RefusalError(
    "too_large", f"The request is over {MAX_BODY_BYTES >> 20} MB. Send less.", status=413
)
INTERNAL = RefusalError(
    "internal", "CubePlex hit a fault of its own. A site admin can find it in the log.", status=500
)
UNAVAILABLE = RefusalError(
    "unavailable", "The database is not answering. Try again in a moment.", status=503
)

# What we say where DRF names the fault but not the cure.
ADVICE = {
    "not_authenticated": "Sign in, or send an API token as “Authorization: Bearer TOKEN”.",
    "unsupported_media_type": (
        "Send JSON with “Content-Type: application/json”, or an upload as multipart/form-data."
    ),
}


class ErrorSerializer(serializers.Serializer[None]):
    code = serializers.CharField(help_text="Stable, for programs.")
    message = serializers.CharField(help_text="A sentence that a person can act on.")

    def get_fields(self) -> dict[str, Any]:
        about = "With the code `invalid`: what is wrong, by the name of each field at fault."
        each = serializers.DictField(child=serializers.CharField(), required=False, help_text=about)
        return super().get_fields() | {"fields": each}


class InvalidError(RefusalError):
    def __init__(self, sentences: dict[str, str]) -> None:
        super().__init__("invalid", " ".join(sentences.values()))
        self.fields = {name: sentence for name, sentence in sentences.items() if name}


def parse(serializer: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    """Return the valid fields of a body or query, or raise what is wrong with them."""
    checked = serializer(data=data)
    checked.is_valid(raise_exception=True)
    return dict(checked.validated_data)


def as_refusal(error: Exception) -> RefusalError | None:
    """Return what a client is told about `error`, or None if it is a fault of ours."""
    match error:
        case RefusalError():
            return error
        case Http404() | exceptions.NotFound():
            return NOT_FOUND
        case RequestDataTooBig():
            return TOO_LARGE
        case exceptions.ValidationError():
            return InvalidError(faults(error.detail))
        case exceptions.Throttled():
            refusal = RefusalError("throttled", str(error.detail), status=429)
            refusal.retry_after = getattr(error, "wait", None)
            return refusal
        case exceptions.APIException():
            message = ADVICE.get(error.default_code, str(error.detail))
            return RefusalError(error.default_code, message, status=error.status_code)
    if isinstance(error, OUTAGES):
        logger.warning("The database is unavailable: %s", error)
        return UNAVAILABLE
    return None


def error_body(refusal: RefusalError) -> dict[str, Any]:
    fields = {"fields": refusal.fields} if isinstance(refusal, InvalidError) else {}
    return {"code": refusal.code, "message": refusal.message, **fields}


def handle_exception(error: Exception, context: dict[str, Any]) -> Response:
    if (refusal := as_refusal(error)) is None:
        logger.error("%s failed", context["request"].path, exc_info=error)
        refusal = INTERNAL
    # DRF's own answer carries headers such as WWW-Authenticate and Retry-After.
    response = views.exception_handler(error, context) or Response(status=refusal.status)
    response.data = error_body(refusal)
    return response


@csrf_exempt
def no_such_endpoint(request: HttpRequest) -> JsonResponse:
    hint = "See /api/v1/docs/." if request.path.endswith("/") else "Addresses end with a slash."
    if request.path.endswith("/chat/completions") or request.path == "/v1/models":
        hint = "An OpenAI client's base URL ends with /api/openai/v1."
    refusal = RefusalError("not_found", f"There is no such endpoint. {hint}", status=404)
    return JsonResponse(error_body(refusal), status=refusal.status)
