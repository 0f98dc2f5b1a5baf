"""Reads a chat of Open WebUI's export: a `history` of messages, each with a parent."""

import html
import re
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from transfer.document import Document
from transfer.sources.branches import Found, Node, Part, lay_out
from transfer.sources.loose import Loose, When, as_arguments, as_text

# Before replies had an `output`, their reasoning and calls were written into their text.
FOLD = re.compile(
    r'<details\s+type="(reasoning|tool_calls)"([^<>]*+)>\s*+(?:<summary>[^<]*+</summary>)?+'
    r"((?:[^<]++|<(?!/?details\b))*+)</details>",
)


class Named(Loose):
    id: str = ""
    name: str = ""
    type: str = ""
    source: str = ""


class Retrieved(Loose):
    source: Named = Field(default_factory=Named)
    metadata: list[Named] = Field(default_factory=list)


class Output(Loose):
    type: str = ""
    name: str = ""
    call_id: str = ""
    arguments: Any = ""
    code: str = ""
    content: Any = ""
    summary: Any = ""
    output: Any = ""


class Message(Loose):
    parent: str = Field(default="", alias="parentId")
    role: str = ""
    content: Any = ""
    output: list[Output] = Field(default_factory=list)
    model: str = ""
    timestamp: When = None
    files: list[Named] = Field(default_factory=list)
    sources: list[Retrieved] = Field(default_factory=list)
    error: Any = None


class History(Loose):
    current: str = Field(default="", alias="currentId")
    messages: dict[str, Message] = Field(default_factory=dict)


class Chat(Loose):
    title: str = ""
    timestamp: When = None
    history: History = Field(default_factory=History)


class Flat(Loose):
    """The branch on show. Chats made through the API may have nothing else."""

    messages: list[Message] = Field(default_factory=list)


class Row(Loose):
    id: str = ""
    title: str = ""
    created_at: When = None
    updated_at: When = None
    archived: bool = False
    current_message_id: str = ""
    chat: Chat = Field(default_factory=Chat)


def read(item: dict[str, Any]) -> Found:
    item = item if "chat" in item else {"id": item.get("id"), "chat": item}
    row = Row.model_validate(item)
    nodes = {key: _node(each.parent, each) for key, each in row.chat.history.messages.items()}
    current = row.current_message_id if row.current_message_id in nodes else ""
    if not nodes:
        flat = Flat.model_validate(item["chat"]).messages
        nodes = {str(at): _node(str(at - 1), each) for at, each in enumerate(flat)}
    entries, left_out = lay_out(nodes, current or row.chat.history.current)
    document = Document(
        title=row.title or row.chat.title,
        created_at=row.created_at or row.chat.timestamp,
        active_at=row.updated_at,
        entries=entries,
    )
    return Found(document, row.id, row.archived, left_out)


def _node(parent: str, message: Message) -> Node:
    files = [each.name or _unnamed(each.type) for each in message.files]
    if isinstance(message.content, list):
        kinds = [each.get("type") for each in message.content if isinstance(each, dict)]
        files += ["a picture"] * kinds.count("image_url")
    parts = []
    if message.role == "user":
        parts = [Part("message", _text(message.content), files=files)]
    elif message.role == "assistant":
        parts = [part for each in message.output for part in _output(each)]
        parts = parts or list(_unfolded(_text(message.content)))
        parts.append(Part("text", _sources(message.sources), files=files))
        if error := message.error:
            cause = error.get("content") if isinstance(error, dict) else error
            known = cause and isinstance(cause, str | dict)
            parts.append(Part("error", as_text(cause) if known else "The reply failed."))
    shown = [part for part in parts if part.text.strip() or part.files]
    return Node(parent, message.timestamp, message.model, shown)


def _unnamed(kind: str) -> str:
    return "a picture" if kind == "image" else "a file"


def _text(content: Any) -> str:
    if not isinstance(content, list):
        return as_text(content)
    return "".join(as_text(e.get("text") if isinstance(e, dict) else e) for e in content)


def _output(item: Output) -> Iterator[Part]:
    match item.type:
        case "message":
            yield Part("text", _text(item.content))
        case "reasoning":
            yield Part("thinking", _text(item.summary or item.content))
        case "function_call":
            arguments = as_arguments(as_text(item.arguments), "input")
            yield Part("call", arguments, item.name, item.call_id)
        case "function_call_output":
            yield Part("result", _text(item.output), call=item.call_id)
        case "open_webui:code_interpreter":
            yield Part("call", as_text({"code": item.code}), "code_interpreter")
            printed = item.output.values() if isinstance(item.output, dict) else [item.output]
            yield Part("result", "\n".join(filter(None, map(as_text, printed))))


def _unfolded(text: str) -> Iterator[Part]:
    end = 0
    for fold in FOLD.finditer(text):
        yield Part("text", text[end : fold.start()].strip())
        end, body = fold.end(), html.unescape(fold[3]).strip()
        if fold[1] == "reasoning":
            yield Part("thinking", re.sub(r"(?m)^> ?", "", body))
        else:
            given = {k: html.unescape(v) for k, v in re.findall(r'\b(\w+)="([^"]*)"', fold[2])}
            arguments = as_arguments(given.get("arguments", ""), "input")
            yield Part("call", arguments, given.get("name", ""))
            yield Part("result", given.get("result") or body)
    yield Part("text", text[end:].strip() if end else text)


def _sources(retrieved: list[Retrieved]) -> str:
    """List what the reply's marks, such as [1], count: each document, in order of appearance."""
    names: dict[str, str] = {}
    for each in retrieved:
        for document in each.metadata or [Named()]:
            key = document.source or each.source.id or each.source.name
            name = key if key.startswith("http") else document.name or each.source.name or key
            names.setdefault(key, " ".join(name[:2000].split()))
    lines = [f"{number}. {name}" for number, name in enumerate(names.values(), 1)]
    return "Sources:\n\n" + "\n".join(lines) if any(names.values()) else ""
