"""Reads GitHub's refusals: what to tell a person, and how long a rate limit lasts."""

import time
from typing import TYPE_CHECKING, Any

from core.errors import RefusalError
from core.text import storable

if TYPE_CHECKING:
    from httpx2 import Response

UNSTATED_WAIT, LONGEST_WAIT = 60, 3600
NOT_GITHUB = "That server does not answer as GitHub does. Check the address."


class GitHubError(RefusalError):
    def __init__(self, message: str, answered: int = 0, code: str = "github") -> None:
        super().__init__(code, storable(message), status=424)
        self.answered = answered  # GitHub's own status, if it gave one.


def content(response: "Response") -> Any:
    """Return what a call yielded, or raise why it did not."""
    status, said = response.status_code, _complaint(response)
    if status == 401:
        sentence = f"GitHub refused the credentials ({said}). Check the project's token or App."
        raise GitHubError(sentence, status)
    if status == 403:
        needs = "Contents and Pull requests must both be allowed to read and write."
        raise GitHubError(f"GitHub does not allow that ({said}). {needs}", status)
    if status >= 500:
        raise GitHubError(f"GitHub is failing (status {status}). Try again later.", status)
    if (body := _body(response)) is None:
        raise GitHubError(NOT_GITHUB)
    if not response.is_success or (isinstance(body, dict) and body.get("errors")):
        raise GitHubError(f"GitHub refused: {said}.", status)
    return body


def seconds_to_wait(response: "Response") -> float | None:
    """Return how long GitHub asks to be left alone, if this answer is a rate limit."""
    status, headers = response.status_code, response.headers
    # GraphQL reports its limits with a status of 200.
    named = "rate limit" in _complaint(response).lower()
    spent = headers.get("x-ratelimit-remaining") == "0"
    if not (named or status == 429 or (status == 403 and (spent or "retry-after" in headers))):
        return None
    if (after := headers.get("retry-after", "")).isdecimal():
        return min(int(after), LONGEST_WAIT)
    if spent and (reset := headers.get("x-ratelimit-reset", "")).isdecimal():
        return min(max(int(reset) - time.time(), 1), LONGEST_WAIT)
    return UNSTATED_WAIT


def _body(response: "Response") -> Any:
    try:
        return response.json()
    except ValueError:
        return None


def _complaint(response: "Response") -> str:
    if not isinstance(body := _body(response), dict):
        return ""
    errors = body["errors"] if isinstance(body.get("errors"), list) else []
    details = [each.get("message") if isinstance(each, dict) else each for each in errors]
    return "; ".join(str(each).rstrip(".") for each in [body.get("message"), *details] if each)[
        :400
    ]
