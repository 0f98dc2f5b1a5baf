"""Finds the tool that each call means and checks its arguments, or says what is wrong with it."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from agents.connectors import calling
from agents.tools import TOOLS
from agents.tools.tool import InvalidCallError, Tool
from conversations.models import Entry
from core.database import database
from core.text import storable

Invalid = tuple[Entry, str]  # With what the model is told.


@dataclass(frozen=True)
class Parsed:
    entry: Entry
    tool: Tool[Any]  # As it is for this call.
    arguments: BaseModel


async def parse(entries: list[Entry], offered: list[str]) -> tuple[list[Parsed], list[Invalid]]:
    calls, invalid = [], []
    for entry in entries:
        try:
            calls.append(await _parse(entry, offered))
        except InvalidCallError as error:
            invalid.append((entry, str(error)))
    return calls, invalid


async def _parse(entry: Entry, offered: list[str]) -> Parsed:
    name, text = entry.blocks[0]["name"], entry.blocks[0]["text"]
    if name in offered and calling.is_call(name):
        return Parsed(entry, *await database(calling.resolve, entry))
    if name not in offered or name not in TOOLS:
        tools = ", ".join(offered) or "none"
        raise InvalidCallError(
            f"There is no tool named “{name[:100]}” here. The tools are: {tools}."
        )
    tool = TOOLS[name]
    arguments = _arguments(tool, text)
    return Parsed(entry, await tool.variant(entry, arguments) if tool.variant else tool, arguments)


def _arguments(tool: Tool[BaseModel], text: str) -> BaseModel:
    try:
        return tool.arguments.model_validate_json(text or "{}")
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: {fault['msg']}"
            for fault in error.errors()[:10]
        )
        advice = "If they were cut off, send less in one call."
        raise InvalidCallError(
            storable(f"The arguments are not valid, so nothing ran. {faults[:1000]}. {advice}")
        ) from None
