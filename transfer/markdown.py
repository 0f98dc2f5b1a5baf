"""Puts an exported entry into Markdown, for people to read."""

import re
from typing import Any
from urllib.parse import quote

from conversations.statuses import EntryKind, EntryStatus
from providers.exchange import text_of

URL_SIGNS = "%/:?#[]@!$&'()*+,;="


def heading(title: str) -> str:
    return f"# {_plain(title)}\n\n"


def section(entry: dict[str, Any]) -> str:
    """An earlier version is quoted. A try that was repeated is left out, as on the timeline."""
    earlier = "replaced_by" in entry
    if entry.get("superseded") and not earlier:
        return ""
    parts = _parts(entry)
    if entry["kind"] == EntryKind.REPLY and (sources := entry.get("sources")):
        parts += ["**Sources**", "\n".join(f"- {_link(**source)}" for source in sources)]
    if files := entry.get("files"):
        parts.append(f"*Files, not included: {_plain(', '.join(files))}*")
    if not (text := "\n\n".join(filter(None, parts))):
        return ""
    return (_quoted(f"*Earlier version*\n\n{text}") if earlier else text) + "\n\n"


def _parts(entry: dict[str, Any]) -> list[str]:
    blocks, status = entry.get("blocks", []), entry["status"]
    text, author = text_of(blocks), _plain(entry.get("author", "Somebody"))
    when = f"{entry['created_at']:%Y-%m-%d %H:%M} UTC"
    ending = "" if status in (EntryStatus.DONE, EntryStatus.COMPLETED) else f" ({status})"
    match entry["kind"]:
        case EntryKind.MESSAGE:
            return [f"## {author} · {when}{ending}", text]
        case EntryKind.REPLY:
            thinking = text_of(blocks, "thinking").strip()
            parts = [thinking and _quoted(f"**Reasoning**\n\n{thinking}"), _closed(text.strip())]
            name = _plain(entry.get("model", "Agent"))
            return [f"## {name} · {when}{ending}", *parts] if any(parts) else []
        case EntryKind.TOOL:
            label = f"**Tool: {_plain(blocks[0].get('name', ''))}**{ending}"
            return [label, *(_fenced(block["text"]) for block in blocks)]
        case EntryKind.SUMMARY:
            return [f"## Context summarised{ending}", _closed(text)]
        case EntryKind.CLEAR:
            return ["---", "*New conversation from here*"]
        case EntryKind.UNDO:
            return [f"*{author} undid a turn's changes.*"]
        case EntryKind.TASK:
            return [f"**Background task ({entry['task']['status']})**", _fenced(text)]
        case EntryKind.REPORT:
            return ["**Subagent's report**", _fenced(text)]
        case EntryKind.RELAY:
            label = f"**A subagent's tool: {_plain(blocks[0].get('name', ''))}**"
            return [label, _fenced(blocks[0]["text"])]
        case EntryKind.OUTCOME if ending:
            cause = _plain(entry.get("error", {}).get("message", ""))
            return [f"*Turn {status}.* {cause}".strip()]
    return []


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#&]", r"\\\g<0>", " ".join(text.split()))


def _link(url: str, title: str) -> str:
    return f"[{_plain(title or url)}](<{quote(url, safe=URL_SIGNS)}>)"


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _fenced(text: str) -> str:
    fence = "`" * max((len(run) + 1 for run in re.findall("```+", text)), default=3)
    return f"{fence}\n{text.rstrip()}\n{fence}"


def _closed(text: str) -> str:
    """End the code block that a reply was cut off in, or it would swallow all that follows."""
    opened = ""
    for fence, rest in re.findall(r"^(`{3,}|~{3,})([^`\n]*)$", text, re.MULTILINE):
        if not opened:
            opened = fence
        elif fence.startswith(opened) and not rest.strip():
            opened = ""
    return f"{text}\n{opened}" if opened else text
