"""Makes an image through OpenAI's Images API, and says what it cost."""

import asyncio
import base64
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from agents.web.fetching import Limits, ask, refusal_by, trouble
from agents.web.models import Service
from agents.web.services import Access
from providers.exchange import Tokens

DEFAULT_MODEL = "gpt-image-2.5-flare"
LIMITS = Limits(seconds=240, megabytes=40)
MAX_PROMPT = 32_000
PNG = b"\x89PNG\r\n\x1a\n"

Shape = Literal["square", "landscape", "portrait"]
SIZES: dict[Shape, str] = {"square": "1024x1024", "landscape": "1536x1024", "portrait": "1024x1536"}


class Picture(NamedTuple):
    png: bytes
    tokens: Tokens


class _Image(BaseModel):
    b64_json: str


class _Usage(BaseModel):
    input_tokens: int = Field(default=0, ge=0, lt=2**31)
    output_tokens: int = Field(default=0, ge=0, lt=2**31)


class _Answer(BaseModel):
    data: list[_Image] = Field(min_length=1)
    usage: _Usage | None = None


async def generate(access: Access, prompt: str, shape: Shape, **options: str) -> Picture:
    fields = {"model": access.service.model, "prompt": prompt, "size": SIZES[shape], **options}
    status, body = await ask(access, "/images/generations", LIMITS, json=fields)
    try:
        answer = _Answer.model_validate(body)
        png = base64.b64decode(answer.data[0].b64_json)
    except (ValidationError, ValueError):
        raise refusal_by(access, status, body) from None
    if not png.startswith(PNG):
        raise trouble("The image service sent something that is not a PNG.")
    usage = answer.usage or _Usage()
    cost = await asyncio.to_thread(_cost, access.service, usage) if answer.usage else None
    return Picture(
        png, Tokens(input=usage.input_tokens, cached=0, output=usage.output_tokens, cost=cost)
    )


def _cost(service: Service, usage: _Usage) -> float | None:
    """Price input and output, each at the admin's price or else the published one."""
    import genai_prices  # Large, and a web process seldom needs it.

    reading = writing = None
    counts = genai_prices.Usage(input_tokens=usage.input_tokens, output_tokens=usage.output_tokens)
    try:
        listed = genai_prices.calc_price(counts, service.model, provider_id="openai")
        reading, writing = float(listed.input_price), float(listed.output_price)
    except LookupError:
        pass
    if service.input_price is not None:
        reading = usage.input_tokens * service.input_price / 1e6
    if service.output_price is not None:
        writing = usage.output_tokens * service.output_price / 1e6
    return None if reading is None and writing is None else (reading or 0) + (writing or 0)
