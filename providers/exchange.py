"""What is said to a model and what comes back, in terms that suit every provider."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NotRequired, Protocol

from typing_extensions import TypedDict

BlockType = Literal["text", "thinking", "call", "result"]


class Block(TypedDict):
    """A piece of an entry, as it is stored."""

    type: BlockType
    text: str  # For a call, its arguments as the model wrote them, which may not be JSON.
    name: NotRequired[str]  # A call's tool.
    wire: NotRequired[dict[str, Any]]  # Ids and signatures that the provider wants back.


def text_of(blocks: Sequence[Block], kind: BlockType = "text") -> str:
    return "".join(block["text"] for block in blocks if block["type"] == kind)


class Media(TypedDict):
    """A stored picture or PDF that a model can look at."""

    name: str
    media_type: str
    key: str  # In Django's storage.
    size: int
    pages: int
    tokens: int


@dataclass(frozen=True, slots=True)
class Enclosure:
    """A file that comes with a message: its heading, then its `media` or else its text."""

    heading: str
    text: str
    media: Media | None = None
    data: bytes = field(default=b"", repr=False)  # Read just before the request goes.


@dataclass(frozen=True, slots=True)
class Said:
    """Words from the person's side."""

    text: str
    files: Sequence[Enclosure] = ()


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Replied:
    """One answer of a model, and the results of its calls in the order of the calls."""

    blocks: Sequence[Block]
    results: Sequence[Result] = ()
    signer: str = ""  # `Answer.signer`; empty when its thinking must not be sent again.


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Request:
    instructions: str
    history: Sequence[Said | Replied]
    tools: Sequence[ToolSpec] = ()
    effort: str = "off"
    max_tokens: int | None = None


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Everything needed to call one model at one provider."""

    provider_id: str
    provider: str
    kind: str
    dialect: str
    base_url: str
    api_key: str = field(repr=False)
    model: str
    window: int
    input_price: float | None = None
    cached_price: float | None = None
    output_price: float | None = None
    reads_images: bool = False
    reads_pdfs: bool = False


class Tokens(TypedDict):
    input: int  # Includes `cached`.
    cached: int
    output: int
    cost: float | None  # US dollars; None where no price is known.


@dataclass(frozen=True, slots=True)
class Answer:
    blocks: list[Block]
    tokens: Tokens
    signer: str  # Who can verify the thinking in `blocks`.
    truncated: bool = False  # The model ran out of output tokens.

    @property
    def text(self) -> str:
        return text_of(self.blocks)


class OnDelta(Protocol):
    def __call__(self, index: int, kind: BlockType, text: str, name: str = "") -> None:
        """Take more text for block `index` of the answer. Blocks first appear in order."""


class Fault(StrEnum):
    KEY = "provider_key"
    QUOTA = "provider_quota"
    ADDRESS = "provider_address"
    RATE_LIMIT = "rate_limit"
    OVERLOADED = "overloaded"
    CUT = "cut_stream"
    OVERFLOW = "context_overflow"
    REJECTED = "request_rejected"


class ProviderError(Exception):
    """A model call failed. `message` is for people; `raw` is what the provider said."""

    def __init__(
        self,
        fault: Fault,
        message: str,
        raw: str = "",
        *,
        passing: bool = False,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.fault, self.message, self.raw = fault, message, raw
        self.passing = passing  # The same call may work if it is made again.
        self.retry_after = retry_after
