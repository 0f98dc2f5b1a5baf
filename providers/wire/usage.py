"""Counts and prices the tokens of a call, and notices when Ollama has dropped some."""

import re

import genai_prices
from genai_prices.types import PriceCalculation
from pydantic_ai.usage import RequestUsage

from providers.estimate import estimate, estimate_request
from providers.exchange import Block, Endpoint, Request, Said, Tokens
from providers.wire.dialects import SELF_HOSTED, Dialect, dialect_of

_VENDORS = {
    Dialect.ANTHROPIC: "anthropic",
    Dialect.RESPONSES: "openai",
    Dialect.GPT: "openai",
    Dialect.DEEPSEEK: "deepseek",
    Dialect.KIMI: "moonshotai",
    Dialect.GLM: "zai",
    Dialect.OPENROUTER: "openrouter",
}
_CACHE_WRITE_PREMIUM = 0.25  # What Anthropic adds to the input price.
_RUNS = re.compile(r"([\W_])[\W_]+")  # Indents and rules, which tokenizers pack very tightly.
_MOST_CHARACTERS_PER_TOKEN = 6.5
_SMALLEST_CUT_PROMPT = 256


def tokens_of(
    endpoint: Endpoint, request: Request, blocks: list[Block], usage: RequestUsage
) -> Tokens:
    """Return the provider's counts, or estimates where it gave none."""
    counts = genai_prices.Usage(
        input_tokens=(read := usage.input_tokens or estimate_request(request)),
        cache_read_tokens=(cached := min(usage.cache_read_tokens, read)),
        cache_write_tokens=min(usage.cache_write_tokens, read - cached),
        output_tokens=(wrote := usage.output_tokens or sum(estimate(b["text"]) for b in blocks)),
    )
    return Tokens(input=read, cached=cached, output=wrote, cost=_cost(endpoint, counts))


def estimated_tokens(
    endpoint: Endpoint, request: Request, blocks: list[Block], read: int
) -> Tokens:
    """Return the likely counts of a call that was cut off before it reported any."""
    return tokens_of(endpoint, request, blocks, RequestUsage(input_tokens=read))


def _cost(endpoint: Endpoint, counts: genai_prices.Usage) -> float | None:
    """Price input and output, each at the model's own price or else the published one."""
    reading = writing = None
    own_prices = endpoint.input_price, endpoint.output_price
    if None in own_prices and (listed := _list_price(endpoint, counts)):
        writing = float(listed.output_price)
        reading = float(listed.total_price) - writing
    if (price := endpoint.input_price) is not None:
        cached, written = int(counts.cache_read_tokens or 0), int(counts.cache_write_tokens or 0)
        cached_price = price if endpoint.cached_price is None else endpoint.cached_price
        fresh = int(counts.input_tokens or 0) - cached + written * _CACHE_WRITE_PREMIUM
        reading = (fresh * price + cached * cached_price) / 1e6
    if endpoint.output_price is not None:
        writing = int(counts.output_tokens or 0) * endpoint.output_price / 1e6
    return None if reading is None and writing is None else (reading or 0) + (writing or 0)


def _list_price(endpoint: Endpoint, counts: genai_prices.Usage) -> PriceCalculation | None:
    dialect = dialect_of(endpoint)
    if dialect in SELF_HOSTED:
        return None
    try:
        if dialect in _VENDORS:
            return genai_prices.calc_price(counts, endpoint.model, provider_id=_VENDORS[dialect])
        # The same weights cost what their host asks, so only its address can tell.
        return genai_prices.calc_price(counts, endpoint.model, provider_api_url=endpoint.base_url)
    except LookupError:
        return None


def read_only_part(request: Request, counted: int) -> bool:
    """Tell whether `counted` is fewer tokens than any tokenizer could make of `request`."""
    if counted < _SMALLEST_CUT_PROMPT:  # No count, or only that of the part not yet cached.
        return False
    texts = [request.instructions, *(tool.description for tool in request.tools)]
    for turn in request.history:
        if isinstance(turn, Said):
            texts.append(turn.text)
        else:  # Chat templates leave out old thinking.
            texts += [block["text"] for block in turn.blocks if block["type"] != "thinking"]
            texts += [result.text for result in turn.results]
    text, most = "".join(texts), counted * _MOST_CHARACTERS_PER_TOKEN
    return len(text) > most and len(_RUNS.sub(r"\1", text)) > most
