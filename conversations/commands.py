"""The messages that are commands to CubePlex, not words for the agent."""

from conversations.statuses import Command


def command_in(text: str) -> Command | None:
    match text.split(maxsplit=1):
        case ["/compact", *_]:
            return Command.COMPACT
        case ["/clear"]:
            return Command.CLEAR
    return None


def argument_of(text: str) -> str:
    return "".join(text.split(maxsplit=1)[1:]).strip()
