"""Gathers the message from arguments, files and standard input, and sends it."""

import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import dataclass

from automations.narration import Json
from core.errors import RefusalError
from core.text import storable
from cubeplex.ask.client import Client

INLINE_BYTES = 100_000  # More input than this goes as a file, which the agent can search.


@dataclass
class Sent:
    conversation: str
    seq: int  # From before anything that answers the message.
    run: str | None  # None while it waits in Up next.
    message: str | None = None


def gather(options: Namespace) -> tuple[str, list[tuple[str, bytes]]]:
    """Return the text, and each file's name and content."""
    text, files = storable(" ".join(options.words)), []
    for path in options.file:
        try:
            files.append((storable(path.name), path.read_bytes()))
        except OSError as error:
            raise RefusalError("usage", f"{path} cannot be read: {error.strerror}.") from None
    piped = sys.stdin.buffer.read() if sys.stdin and not sys.stdin.isatty() else b""
    if len(piped) <= INLINE_BYTES and b"\0" not in piped:
        with suppress(UnicodeDecodeError):
            text, piped = "\n\n".join(filter(str.strip, [text, piped.decode()])), b""
    if piped:
        files.append(("stdin", piped))
    if not (text or files or options.latest or options.conversation):
        raise RefusalError("usage", 'There is nothing to send. Try: ask "What can you do?"')
    return text, files


def find_conversation(client: Client, options: Namespace) -> Json | None:
    """Return the conversation to go on in, if the options name one."""
    chosen = options.conversation
    if (chosen or options.latest) and options.project:
        raise RefusalError("usage", "--project is for a new conversation.")
    if options.latest:
        me = client.get("me/")["id"]
        page = client.get("conversations/", workspace=find_workspace(client, options))
        while not (mine := [row["id"] for row in page["results"] if row["creator"] == me]):
            if not page["next"]:
                raise RefusalError("usage", "You have no conversation to continue yet.")
            page = client.get(f"conversations/?{page['next'].partition('?')[2]}")
        chosen = mine[0]
    return client.get(f"conversations/{chosen}/") if chosen else None


def find_workspace(client: Client, options: Namespace) -> str:
    if options.project:
        return str(client.get(f"projects/{options.project}/")["workspace"])
    theirs = client.get("workspaces/")["results"]
    for each in theirs:
        if options.workspace in (None, each["id"], each["name"]):
            return str(each["id"])
    names = ", ".join(each["name"] for each in theirs) or "none"
    raise RefusalError("usage", f"There is no such workspace. Yours are: {names}.")


def compose(
    client: Client, options: Namespace, workspace: str, text: str, files: list[tuple[str, bytes]]
) -> Json:
    ids = [
        client.call("POST", "files/", data={"workspace": workspace}, files={"file": file})["id"]
        for file in files
    ]
    return _given(text=text, files=ids, model=options.model, effort=options.effort)


def start(client: Client, options: Namespace, workspace: str, message: Json) -> Sent:
    settings = _given(permissions=options.permissions, project=str(options.project or ""))
    state = client.post("conversations/", workspace=workspace, message=message, **settings)
    return Sent(state["id"], 0, state["entries"][0]["run"])


def go_on(client: Client, options: Namespace, state: Json, message: Json) -> Sent:
    """With nothing to say, it takes up the turn that is under way."""
    path = f"conversations/{state['id']}/"
    if options.permissions:
        client.call("PATCH", path, json={"permissions": options.permissions})
    if message.keys() & {"text", "files"}:
        receipt = client.post(f"{path}messages/", **message)
        return Sent(state["id"], state["seq"], receipt["run"], receipt["id"])
    if not state["run"]:
        raise RefusalError("usage", "No turn is under way there. Give a message to send.")
    return Sent(state["id"], 0, state["run"]["id"])


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
