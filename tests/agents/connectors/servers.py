"""MCP servers on loopback, built on the official SDK."""

import asyncio
import secrets
import socket
import threading
import time

import uvicorn
from mcp.server import Server
from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    ProviderTokenVerifier,
    RefreshToken,
    construct_redirect_uri,
)
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.shared.auth import OAuthToken
from mcp_types import CallToolResult, ListToolsResult, TextContent, Tool
from starlette.responses import Response

from tests.services import wait_until

PAGE = 100


def tool(name, *, read_only=False, description="", schema=None):
    return Tool.model_validate(
        {
            "name": name,
            "description": description or f"Does {name}.",
            "inputSchema": {"type": "object"} | (schema or {}),
            "annotations": {"readOnlyHint": read_only},
        }
    )


class Accounts:
    """An authorization server that lets in whoever is named in `signing_in`."""

    def __init__(self, *, registers=True):
        self.registers, self.signing_in = registers, "nobody"
        self.clients, self.codes, self.access, self.refresh = {}, {}, {}, {}

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client_info):
        self.clients[client_info.client_id] = client_info

    async def authorize(self, client, params):
        code = secrets.token_hex()
        self.codes[code] = AuthorizationCode(
            **params.model_dump(exclude={"state", "scopes"}),
            code=code,
            scopes=[],
            expires_at=time.time() + 60,
            client_id=client.client_id,
            subject=self.signing_in,
        )
        return construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, code):
        return self.codes.get(code)

    async def exchange_authorization_code(self, client, code):
        return self._issue(self.codes.pop(code.code))

    async def load_refresh_token(self, client, token):
        return self.refresh.get(token)

    async def exchange_refresh_token(self, client, token, scopes):
        return self._issue(self.refresh.pop(token.token))

    async def load_access_token(self, token):
        return self.access.get(token)

    async def revoke_token(self, token):
        self.refresh.pop(token.token, None)

    def _issue(self, grant):
        facts = grant.model_dump(include={"client_id", "scopes", "resource", "subject"})
        access, refresh = secrets.token_hex(), secrets.token_hex()
        self.access[access] = AccessToken(token=access, **facts)
        self.refresh[refresh] = RefreshToken(token=refresh, **facts)
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600)


class McpServer:
    """Each call answers with its tool and its caller. `hang` never answers.

    `keys` maps the keys that it accepts to their holders.
    """

    def __init__(self, tools=None, *, keys=None, accounts=None):
        self.tools = tools or [tool("look", read_only=True), tool("change"), tool("hang")]
        self.keys, self.accounts = keys, accounts
        self.calls, self.pages, self.port = [], {}, 0
        self.start()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/mcp"

    def start(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        config = uvicorn.Config(self._app(), interface="asgi3", log_config=None, ws="none")
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        wait_until(lambda: self._server.started)

    def stop(self):
        self._server.should_exit = self._server.force_exit = True
        self._thread.join()

    def _app(self):
        server, options = Server("test", on_list_tools=self._list, on_call_tool=self._call), {}
        if self.accounts:
            options = {
                "auth_server_provider": self.accounts,
                "token_verifier": ProviderTokenVerifier(self.accounts),
                "auth": AuthSettings(
                    issuer_url=self.url.removesuffix("/mcp"),
                    resource_server_url=self.url,
                    validate_token_resource=True,
                    client_registration_options=ClientRegistrationOptions(
                        enabled=self.accounts.registers
                    ),
                    revocation_options=RevocationOptions(enabled=True),
                ),
            }
        inner = server.streamable_http_app(**options)

        async def app(scope, receive, send):
            refused = self.keys and scope["type"] == "http" and not self._caller(scope)
            page = self.pages.get(scope.get("path"), inner)
            await (Response(status_code=401) if refused else page)(scope, receive, send)

        return app

    def _caller(self, scope):
        headers = dict(scope["headers"])
        key = headers.get(b"x-key") or headers.get(b"authorization", b"").removeprefix(b"Bearer ")
        if self.accounts:
            return self.accounts.access[key.decode()].subject
        return (self.keys or {}).get(key.decode())

    async def _list(self, context, params):
        start = int(params.cursor or 0) if params else 0
        more = str(start + PAGE) if start + PAGE < len(self.tools) else None
        return ListToolsResult(tools=self.tools[start : start + PAGE], next_cursor=more)

    async def _call(self, context, params):
        caller = self._caller(context.request.scope)
        self.calls.append((params.name, caller))
        if params.name == "hang":
            await asyncio.Future()
        text = " ".join(filter(None, [params.name, caller, (params.arguments or {}).get("say")]))
        return CallToolResult(content=[TextContent(type="text", text=text)])
