"""Puts the many exceptions of the SDK and the network into one sentence."""

import ssl
from collections.abc import Iterator

import httpx2
from mcp import MCPError
from mcp.client.oauth import AuthorizationRequiredError, OAuthError, PreRegistrationRequiredError
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError
from pydantic import ValidationError

from agents.connectors.routes import ConnectorError
from core.errors import RefusalError
from sandboxes.supervisor.protocol import RefusedError

INSECURE = (
    "Credentials travel only over HTTPS, unless a site admin has listed the host under Private "
    "hosts in Settings > Network."
)
OAUTH_REASONS = {
    "access_denied": "Access was not granted.",
    "unknown_state": "That sign-in is unknown or has expired. Connect again.",
    "insecure_server_url": "OAuth needs HTTPS, both for the connector and for CubePlex itself.",
    "insufficient_scope": "It wants more scopes. An admin can add them; then connect again.",
}
NO_REGISTRATION = (
    "Its sign-in service does not register apps by itself. An admin must register CubePlex there, "
    "and give this connector the client ID."
)


def causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    for each in filter(None, inner):
        yield from causes(each)


def sentence(error: BaseException, trouble: str = "", *, quote: bool = True) -> str:
    """`trouble` is what the transport saw. Without `quote`, none of the server's words are used."""
    found = list(causes(error))
    for each in found:
        if isinstance(each, RefusalError | RefusedError | ConnectorError):
            return str(each)
    if oauth := next((each for each in found if isinstance(each, OAuthError)), None):
        return _of_oauth(oauth)
    if trouble:
        return trouble
    for kinds, text in (
        (ssl.SSLError, "Its TLS certificate or settings were not accepted."),
        (
            TimeoutError | httpx2.TimeoutException | RequestTimeoutError,
            "It did not answer in time.",
        ),
        (
            httpx2.ConnectError,
            "It could not be reached. Check its address, and that it is running.",
        ),
        (httpx2.TransportError | ConnectionClosedError | OSError, "The connection was lost."),
    ):
        if any(isinstance(each, kinds) for each in found):
            return text
    for each in found if quote else ():
        if isinstance(each, ValidationError):
            fault = each.errors()[0]
            return (
                f"Its answer is not valid MCP: {'.'.join(map(str, fault['loc']))}: {fault['msg']}."
            )
        if isinstance(each, MCPError):
            return f"It did not answer as an MCP server should: {each}"
    return f"Its answer could not be used ({type(found[-1]).__name__})."


def _of_oauth(error: OAuthError) -> str:
    if isinstance(error, PreRegistrationRequiredError):
        return NO_REGISTRATION
    if error.reason in OAUTH_REASONS:
        return OAUTH_REASONS[error.reason]
    if isinstance(error, AuthorizationRequiredError):
        return "The sign-in has ended. Connect again in Settings > Connectors."
    return f"Signing in failed. {str(error).rstrip('.')}."
