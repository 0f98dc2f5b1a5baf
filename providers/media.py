"""Decides which pictures and PDFs of a history go to a model, within every provider's limits."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from providers.exchange import Enclosure, Media, Replied, Said

PDF = "application/pdf"
MAX_COUNT = MAX_PAGES = 100
MAX_BYTES = 21_000_000  # In base64 this leaves 4 MB of Anthropic's 32 for text.
PIXELS_PER_TOKEN, LEAST_TOKENS, TOKENS_PER_PAGE = 750, 260, 2500
UNREADABLE = "<note>This file is not shown, because you cannot read its kind.</note>"
DROPPED = "<note>This file is no longer shown, to make room for later ones.</note>"


def tokens(*, pixels: int, pages: int) -> int:
    return max(ceil(pixels / PIXELS_PER_TOKEN), pages * TOKENS_PER_PAGE, LEAST_TOKENS)


def fit_together(files: Sequence[Media]) -> bool:
    return (
        len(files) <= MAX_COUNT
        and sum(file["pages"] for file in files) <= MAX_PAGES
        and sum(file["size"] for file in files) <= MAX_BYTES
    )


def media_in(turn: Said | Replied) -> list[Media]:
    return [file.media for file in turn.files if file.media] if isinstance(turn, Said) else []


def fitted(history: Sequence[Said | Replied], *, images: bool, pdfs: bool) -> list[Said | Replied]:
    """Put text in the place of what the model cannot read, or one request cannot carry.

    When a message's files do not fit beside the earlier ones, all of those go at once. The
    request's beginning then changes seldom, where dropping the oldest would change it every turn.
    """
    turns: list[Said | Replied] = []
    carried: list[Media] = []
    for turn in history:
        if isinstance(turn, Said) and turn.files:
            turn = replace(turn, files=[_readable(file, images, pdfs) for file in turn.files])
            carried += media_in(turn)
            if not fit_together(carried):
                turns, carried = [_without_media(each) for each in turns], media_in(turn)
        turns.append(turn)
    return turns


def _readable(file: Enclosure, images: bool, pdfs: bool) -> Enclosure:
    if file.media is None or (pdfs if file.media["media_type"] == PDF else images):
        return file
    return Enclosure(file.heading, file.text or UNREADABLE)


def _without_media(turn: Said | Replied) -> Said | Replied:
    if isinstance(turn, Replied):
        return replace(turn, signer="")  # Thinking is signed against what came before it.
    return replace(turn, files=[Enclosure(f.heading, f.text or DROPPED) for f in turn.files])
