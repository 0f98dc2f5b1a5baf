"""Shares the room in a message among the texts of its files."""

from collections.abc import Sequence

from conversations.models import Attachment
from providers.estimate import estimate

TABLE_TOKENS = 8000  # Its shape is enough: a long table is for computing on.
CUT = "[Only the beginning is shown. The file goes on.]"


def excerpts(files: Sequence[Attachment], room: int) -> list[str]:
    """Return each file's text, or else a beginning that says it is one."""
    sizes = [[estimate(part) for part in file.parts] for file in files]
    wanted = [
        min(sum(parts), TABLE_TOKENS) if file.kind == Attachment.Kind.TABLE else sum(parts)
        for file, parts in zip(files, sizes, strict=True)
    ]
    texts = []
    for file, parts, share in zip(files, sizes, _shares(wanted, room), strict=True):
        text = "\n".join(map(_beginning, file.parts, _shares(parts, share)))
        texts.append(text if file.whole or not text or text.endswith(CUT) else f"{text}\n{CUT}")
    return texts


def _shares(wanted: list[int], room: int) -> list[int]:
    """Give each an equal share, and pass on what the small ones leave."""
    shares = [0] * len(wanted)
    for served, index in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        shares[index] = min(wanted[index], room // (len(wanted) - served))
        room -= shares[index]
    return shares


def _beginning(text: str, tokens: int) -> str:
    kept = text
    while (size := estimate(kept)) > tokens:
        kept = kept[: len(kept) * tokens // size]
    if kept == text:
        return text
    lines = kept.rpartition("\n")[0]  # Half a row would show a wrong number.
    return f"{lines if len(lines) > len(kept) / 2 else kept + '…'}\n{CUT}"
