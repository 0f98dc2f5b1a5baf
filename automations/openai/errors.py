"""Gives every refusal and failure OpenAI's shape."""

import logging
from typing import Any

from conversations.details import Failure
from core.api import INTERNAL, as_refusal
from core.errors import RefusalError
from providers.exchange import Fault

logger = logging.getLogger(__name__)

MAX_BODY_BYTES = 20 << 20  # Every image of a chat comes again with each request.
TOO_LARGE = RefusalError(
    "too_large", f"The request is over {MAX_BODY_BYTES >> 20} MB. Send less.", status=413
)
TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
CODES = {401: "invalid_api_key", 429: "rate_limit_exceeded"}


class ParameterError(RefusalError):
    def __init__(self, param: str | None, message: str, code: str = "invalid") -> None:
        super().__init__(code, f"{param}: {message}" if param else message)
        self.param = param


def refusal_for(error: Exception) -> RefusalError:
    if (refusal := as_refusal(error)) is None:
        logger.error("A request to the OpenAI-compatible endpoint failed", exc_info=error)
        return INTERNAL
    if refusal.code == "unknown_model":
        return RefusalError("model_not_found", refusal.message, status=404)
    if refusal.code == "message_too_long":
        return RefusalError("context_length_exceeded", refusal.message)
    return refusal


def run_failure(cause: Failure) -> RefusalError:
    code, message = cause["code"], cause["message"]
    if code in (Fault.OVERFLOW, "window_too_small"):
        return RefusalError("context_length_exceeded", message)
    status = 429 if code == Fault.RATE_LIMIT else 502 if code in list(Fault) else 500
    return RefusalError(code, message, status=status)


def error_body(refusal: RefusalError) -> dict[str, Any]:
    usual = "server_error" if refusal.status >= 500 else "invalid_request_error"
    return {
        "error": {
            "message": refusal.message,
            "type": TYPES.get(refusal.status, usual),
            "param": refusal.param if isinstance(refusal, ParameterError) else None,
            "code": CODES.get(refusal.status, refusal.code),
        }
    }
