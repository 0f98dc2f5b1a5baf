"""The tool that finds connectors' tools, among those that the turn's starter can use."""

import json
import math
import re
from collections import Counter

from pydantic import Field

from agents.connectors import names
from agents.connectors.access import connections_of
from agents.connectors.models import Connector, ConnectorStatus, Listed
from agents.tools.arguments import ToolArguments
from agents.tools.stored import in_database
from agents.tools.tool import Tool
from conversations.models import Entry

DESCRIPTION = "Find connectors' tools. The best matches come with the schemas of their arguments."
IN_FULL, BY_NAME, LONGEST_DESCRIPTION = 5, 40, 2000
NAME_WEIGHT = 3
UNCONNECTED = "{person} has not connected {name}. They can do so in Settings > Connectors."


class Arguments(ToolArguments):
    query: str = Field("", max_length=500, description="Keywords, or a tool's name.")
    connector: str = Field("", description="Look only in this one.")


def search(call: Entry, arguments: Arguments, room: int) -> str:
    assert call.run
    starter, workspace = call.run.starter, call.conversation.workspace_id
    only = arguments.connector.casefold()
    connectors = list(Connector.objects.filter(workspace=workspace, enabled=True).order_by("name"))
    named = [each for each in connectors if only in (each.slug.casefold(), each.name.casefold())]
    usable = {each.connector_id: each for each in connections_of(starter.pk, workspace)}
    tools: dict[str, Listed] = {}
    notes = []
    for connector in named or connectors:
        connection = usable.get(connector.pk)
        if connection is None or connection.status == ConnectorStatus.UNCONNECTED:
            notes.append(UNCONNECTED.format(person=starter.name, name=connector.name))
            continue
        if connection.status == ConnectorStatus.FAILING:
            notes.append(f"{connector.name} failed its last check.")
        tools |= {names.alias(connector.slug, tool["name"]): tool for tool in connection.tools}
    return "\n\n".join(_shown(tools, _ranked(tools, arguments.query), room) + notes)


def _shown(tools: dict[str, Listed], ranked: list[str], space: int) -> list[str]:
    lines: list[str] = []
    for name in ranked[:IN_FULL]:
        text = _described(name, tools[name])
        if lines and sum(map(len, [*lines, text])) > space * 3 // 4:
            break
        lines.append(text)
    others = ranked[len(lines) :] if ranked else list(tools)
    more = f", and {len(others) - BY_NAME} more" if len(others) > BY_NAME else ""
    rest = f"Others (search for a name to see it): {', '.join(others[:BY_NAME])}{more}"
    return (lines or ["No tool matches."]) + ([rest] if others else [])


def _ranked(tools: dict[str, Listed], query: str) -> list[str]:
    """Rare words count for more than common ones, and a name for more than a description."""
    if not (wanted := _words(query)):
        return list(tools)
    titles = {name: _words(f"{name} {tool['name']}") & wanted for name, tool in tools.items()}
    found = {name: titles[name] | _words(tools[name]["description"]) & wanted for name in tools}
    uses = Counter(word for words in found.values() for word in words)

    def score(name: str) -> tuple[bool, float]:
        weights = {word: math.log(1 + len(tools) / uses[word]) for word in found[name]}
        total = sum(w * (NAME_WEIGHT if word in titles[name] else 1) for word, w in weights.items())
        return query.strip() in (name, tools[name]["name"]), total

    return sorted((name for name in tools if found[name]), key=score, reverse=True)


def _words(text: str) -> set[str]:
    """Chinese and Japanese have no spaces, so each of their characters is a word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?=[\u3040-\u9fff])|(?<=[\u3040-\u9fff])", " ", text)
    return {word.removesuffix("s") for word in re.findall(r"[^\W_]+", spaced.casefold())}


def _described(name: str, tool: Listed) -> str:
    schema = json.dumps(tool["schema"], ensure_ascii=False, separators=(",", ":"))
    mark = " (read-only)" if tool["read_only"] else ""
    return f"## {name}{mark}\n{tool['description'][:LONGEST_DESCRIPTION]}\nArguments: {schema}"


TOOL = Tool("search_connectors", DESCRIPTION, Arguments, in_database(search), sandboxed=False)
