"""Reads the pictures and PDFs of a request from storage."""

import asyncio
import base64
from collections.abc import Callable
from dataclasses import replace

from django.core.files.storage import default_storage

from providers.exchange import Enclosure, Endpoint, Media, Request, Said
from providers.media import fitted
from providers.wire.dialects import Dialect, dialect_of

# The rest have no way to be sent a PDF, whatever their model could make of one.
TAKE_PDFS = (Dialect.ANTHROPIC, Dialect.RESPONSES, Dialect.GPT, Dialect.OPENROUTER, Dialect.GENERIC)
LOST = "<note>This file is no longer stored.</note>"
STAND_IN = b"left out of the trace"


async def loaded(endpoint: Endpoint, request: Request) -> Request:
    if not any(isinstance(turn, Said) and turn.files for turn in request.history):
        return request
    return await asyncio.to_thread(_filled, endpoint, request, _stored)


def with_stand_ins(endpoint: Endpoint, request: Request) -> Request:
    return _filled(endpoint, request, lambda media: STAND_IN)


def legible(body: bytes) -> bytes:
    """Show the stand-ins of a rendered request as words."""
    return body.replace(base64.b64encode(STAND_IN), b"(bytes %b)" % STAND_IN)


def _filled(endpoint: Endpoint, request: Request, read: Callable[[Media], bytes]) -> Request:
    def fill(file: Enclosure) -> Enclosure:
        try:
            return replace(file, data=read(file.media)) if file.media else file
        except FileNotFoundError:  # Or every later turn would fail.
            return Enclosure(file.heading, file.text or LOST)

    pdfs = endpoint.reads_pdfs and dialect_of(endpoint) in TAKE_PDFS
    history = [
        replace(turn, files=[*map(fill, turn.files)]) if isinstance(turn, Said) else turn
        for turn in fitted(request.history, images=endpoint.reads_images, pdfs=pdfs)
    ]
    return replace(request, history=history)


def _stored(media: Media) -> bytes:
    with default_storage.open(media["key"]) as file:
        data: bytes = file.read()
    return data
