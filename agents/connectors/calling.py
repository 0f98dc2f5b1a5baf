"""Turns a call of a connector's tool into a `Tool` that is bound to the starter's credential."""

import json
from dataclasses import dataclass
from typing import Any

from pydantic import RootModel

from agents.connectors import checks, names, sessions
from agents.connectors.access import connections_of
from agents.connectors.models import Connection, Connector, ConnectorStatus, Listed
from agents.connectors.routes import ConnectorError, Route, route_to
from agents.tools.results import fitted
from agents.tools.search_connectors import UNCONNECTED
from agents.tools.tool import (
    IN_ASK,
    IN_AUTO_TOO,
    IN_EVERY_MODE,
    Call,
    InvalidCallError,
    Proposal,
    Tool,
    UnknownOutcomeError,
)
from conversations.models import Entry, Run
from core.database import database
from core.text import storable, storable_json
from providers.exchange import Result, ToolSpec
from sandboxes.client import Sandbox

CALL = ToolSpec(
    "call_connector",
    "Use a tool that search_connectors found.",
    {
        "type": "object",
        "properties": {
            "tool": {"type": "string", "description": "Its whole name, as found."},
            "arguments": {"type": "object", "additionalProperties": True},
        },
        "required": ["tool"],
    },
)
Arguments = RootModel[dict[str, Any]]


def is_call(name: str) -> bool:
    return name == CALL.name or names.JOINT in name


def resolve(entry: Entry) -> tuple[Tool[Arguments], Arguments]:
    name, arguments = entry.blocks[0]["name"], _object(entry.blocks[0]["text"])
    if name == CALL.name:
        if stray := arguments.keys() - {"tool", "arguments"}:
            raise InvalidCallError(f"Nothing ran. Put `{min(stray)[:100]}` inside `arguments`.")
        name, arguments = str(arguments.get("tool")), _object(arguments.get("arguments"))
    run = Run.objects.select_related("conversation", "starter", "parent").get(entries=entry)
    connection = _connection(run, name)
    connector = connection.connector
    if connector.moved_at > entry.created_at:
        raise InvalidCallError(f"{connector.name} was changed after this call, so nothing ran.")
    tools = (tool for tool in connection.tools if names.alias(connector.slug, tool["name"]) == name)
    if (listed := next(tools, None)) is None:
        raise InvalidCallError(f"{connector.name} has no tool named “{name[:100]}”.")
    says = (run.parent or run).interjections if connector.personal else 0
    use = _Use(route_to(connection), listed, run, says)
    if listed["read_only"]:
        propose, asks = use.propose if says else None, IN_EVERY_MODE
    else:
        propose, asks = use.propose, IN_AUTO_TOO if says else IN_ASK
    tool = Tool(
        name,
        listed["description"],
        Arguments,
        fitted(use.perform),
        propose=propose,
        asks=asks,
        sandboxed=bool(connector.command),
        repeatable=False,
    )
    return tool, Arguments(arguments)


@dataclass(frozen=True)
class _Use:
    route: Route
    tool: Listed
    run: Run
    says: int  # Those of others, where the credential is the starter's own.

    async def propose(self, sandbox: Sandbox, arguments: Arguments) -> Proposal:
        connector, starter = self.route.connector, self.run.starter
        place = "this sandbox" if connector.command else connector.name
        risks = [
            "It says that it only reads."
            if self.tool["read_only"]
            else f"It may change things in {place}."
        ]
        if connector.personal:
            risks.append(f"It uses {starter.name}'s own account.")
        if self.says:
            risks.append("Someone else has had a say in this turn, and will see the result.")
        return Proposal(
            f"Use {connector.name}",
            self.tool["name"],
            " ".join(risks),
            arguments=json.dumps({name: _shown(value) for name, value in arguments.root.items()}),
            owner={"id": str(starter.pk), "name": starter.name} if connector.personal else None,
            # An earlier "approve similar" was not given with a later interjection in view.
            occasion=f"@{connector.moved_at.timestamp()} {self.says}",
        )

    async def perform(self, call: Call, arguments: Arguments) -> Result:
        route = self.route.within(call.sandbox)
        connection, name = route.connection, route.connector.name
        # A sandbox runs a command once. A remote session knows only its latest HTTP status, so
        # subagents that shared one could take another's refusal to mean that nothing was sent.
        holder = self.run.conversation.root_id if route.sandbox else self.run.conversation_id
        try:
            async with sessions.using(route, str(holder)) as link:
                result = await link.call(self.tool["name"], arguments.root)
        except ConnectorError as error:
            await database(checks.note_call, connection, error)
            if error.sent:
                raise UnknownOutcomeError(f"{name}: {error}") from None
            return Result(f"Nothing ran. {name}: {error}", failed=True)
        if connection.status == ConnectorStatus.FAILING:
            await database(checks.note_call, connection, None)
        return result


def _shown(value: Any) -> str:
    """As text, since a browser would round a long id and show another than is approved."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _connection(run: Run, name: str) -> Connection:
    workspace, slug = run.conversation.workspace_id, name.partition(names.JOINT)[0]
    usable = connections_of(run.starter_id, workspace).filter(connector__enabled=True)
    connection = usable.filter(connector__slug=slug).first()
    if connection and connection.status != ConnectorStatus.UNCONNECTED:
        return connection
    if connector := Connector.objects.filter(workspace=workspace, slug=slug, enabled=True).first():
        raise InvalidCallError(UNCONNECTED.format(person=run.starter.name, name=connector.name))
    raise InvalidCallError(f"No connector that is switched on has a tool named “{name[:100]}”.")


def _object(given: Any) -> dict[str, Any]:
    """Some models write the inner arguments as a string of JSON."""
    try:
        value = json.loads(given or "{}") if isinstance(given, str | None) else given
        if isinstance(value, dict):
            json.dumps(value, allow_nan=False)
            return dict(storable_json(value))
        fault = "they are not an object"
    except (ValueError, RecursionError) as error:
        fault = storable(str(error))
    raise InvalidCallError(f"The arguments are not valid, so nothing ran: {fault}.")
