"""Reads a conversation of ChatGPT's export: a `mapping` of nodes, each with a parent."""

import re
from typing import Any

from pydantic import Field

from transfer.document import Document
from transfer.sources.branches import Found, Node, Part, lay_out
from transfer.sources.loose import Loose, When, as_arguments, as_text

# Citations and widgets: between private-use characters, or in older exports 【3†source】.
MARK = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【[\\d:]+†[^【】]*】")
GROWTH = 20  # Links may make a reply this many times as long.
UNSHOWN = {"user_editable_context", "model_editable_context", "reasoning_recap"}


class Page(Loose):
    title: str = ""
    url: str = ""

    @property
    def link(self) -> str:
        if not self.url.startswith(("http://", "https://")):
            return ""
        title = re.sub(r"[\[\]\s]+", " ", self.title).strip() or "source"
        return f"[{title}](<{re.sub(r'[<>]', '', self.url)}>)"


class Reference(Page):
    matched_text: str = ""
    alt: str = ""  # ChatGPT's own Markdown for the mark.
    items: list[Page] = Field(default_factory=list)


class Citation(Loose):
    start_ix: int = -1
    metadata: Page = Field(default_factory=Page)


class Upload(Loose):
    id: str = ""
    name: str = ""


class Metadata(Loose):
    is_visually_hidden_from_conversation: bool = False
    model_slug: str = ""
    attachments: list[Upload] = Field(default_factory=list)
    content_references: list[Reference] = Field(default_factory=list)
    citations: list[Citation] = Field(default_factory=list)


class Thought(Loose):
    summary: str = ""
    content: str = ""


class Content(Loose):
    content_type: str = ""
    parts: list[Any] = Field(default_factory=list)
    text: Any = ""
    result: Any = ""
    thoughts: list[Thought] = Field(default_factory=list)


class Author(Loose):
    role: str = ""
    name: str = ""


class Message(Loose):
    author: Author = Field(default_factory=Author)
    create_time: When = None
    content: Content = Field(default_factory=Content)
    metadata: Metadata = Field(default_factory=Metadata)
    recipient: str = "all"


class Link(Loose):
    parent: str = ""
    message: Message = Field(default_factory=Message)


class Chat(Loose):
    id: str = ""
    conversation_id: str = ""
    title: str = ""
    create_time: When = None
    update_time: When = None
    is_archived: bool = False
    current_node: str = ""
    mapping: dict[str, Link] = Field(default_factory=dict)


def read(item: dict[str, Any]) -> Found:
    chat = Chat.model_validate(item)
    nodes = {key: _node(link.parent, link.message) for key, link in chat.mapping.items()}
    entries, left_out = lay_out(nodes, chat.current_node)
    document = Document(
        title=chat.title, created_at=chat.create_time, active_at=chat.update_time, entries=entries
    )
    return Found(document, chat.conversation_id or chat.id, chat.is_archived, left_out)


def _node(parent: str, message: Message) -> Node:
    part = _part(message)
    parts = [part] if part and (part.text.strip() or part.files) else []
    return Node(parent, message.create_time, message.metadata.model_slug, parts)


def _part(message: Message) -> Part | None:
    content, metadata = message.content, message.metadata
    if metadata.is_visually_hidden_from_conversation or content.content_type in UNSHOWN:
        return None
    text, files = _contents(content, metadata.attachments)
    match message.author.role:
        case "user":
            return Part("message", text, files=files)
        case "tool":
            return Part("result", text, message.author.name, files=files)
        case "assistant" if content.thoughts:
            said = (words for each in content.thoughts for words in (each.summary, each.content))
            return Part("thinking", "\n\n".join(filter(None, said)))
        case "assistant" if message.recipient != "all":
            return Part("call", as_arguments(text, "input"), message.recipient)
        case "assistant":
            return Part("text", _cited(text, metadata), files=files)
    return None


def _contents(content: Content, uploads: list[Upload]) -> tuple[str, list[str]]:
    texts, files = [as_text(content.text or content.result)], [each.name for each in uploads]
    named = {each.id for each in uploads}
    for part in content.parts:
        match part:
            case str(text) | {"text": str(text)}:  # The second is speech, written down.
                texts.append(text)
            case {"content_type": "image_asset_pointer"}:
                if as_text(part.get("asset_pointer")).rpartition("/")[2] not in named:
                    files.append("a picture")
            case {"content_type": str(kind)} if "audio" in kind:
                files.append("a recording")
    return "\n\n".join(filter(None, texts)), [name or "a file" for name in files]


def _cited(text: str, metadata: Metadata) -> str:
    """Turn each mark into the links or the name that it stands for, or else remove it."""
    by_mark = {each.matched_text: each for each in metadata.content_references}
    by_place = {each.start_ix: [each.metadata] for each in metadata.citations}

    def written(mark: re.Match[str]) -> str:
        pages = by_place.get(mark.start(), [])
        if reference := by_mark.get(mark[0]):
            if reference.alt:
                return reference.alt
            pages = [reference, *reference.items]
        if links := ", ".join(filter(None, (page.link for page in pages))):
            return f"({links})"
        entity = re.match('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"', mark[0])
        return entity[1] if entity else ""

    room = len(text) * GROWTH

    def bounded(mark: re.Match[str]) -> str:
        nonlocal room  # One long reference may be cited any number of times.
        replacement = written(mark) if room > 0 else ""
        room -= len(replacement)
        return replacement

    return MARK.sub(bounded, text)
