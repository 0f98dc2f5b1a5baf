"""Reads the body of `chat/completions`. Fields that are not named here are ignored."""

import base64
import mimetypes
from collections.abc import Callable
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

import orjson
from pydantic import BaseModel, Field, ValidationError, field_validator

from automations.openai.errors import ParameterError
from conversations.attachments import MAX_FILES
from conversations.commands import command_in
from conversations.messages import MAX_CHARACTERS
from core.text import storable
from providers.models import Effort

MAX_MESSAGES = 2000
MAX_PARTS = 50  # Of a message. Parsed, a part or its error takes far more memory than its JSON.
EFFORTS = {"none": Effort.OFF, "minimal": Effort.LOW, "xhigh": Effort.MAX} | {
    effort.value: effort for effort in Effort
}
# A client that sets one of these counts on it, so ignoring it would give a wrong answer.
OWN_TOOLS = "The agent calls its own tools, never the client's."
REFUSED: dict[str, tuple[Callable[[Any], bool], str]] = {
    "n": (lambda n: n == 1, "A request is one turn of the agent, so it has one choice."),
    "tool_choice": (lambda choice: choice in ("auto", "none"), OWN_TOOLS),
    "function_call": (lambda choice: choice in ("auto", "none"), OWN_TOOLS),
    "response_format": (lambda form: form == {"type": "text"}, "Ask for the format in a message."),
    "modalities": (lambda kinds: kinds == ["text"], "Replies are text."),
    "stop": (lambda _: False, "The agent decides where its reply ends."),
    "logprobs": (lambda _: False, "The agent does not have them."),
}


class Upload(NamedTuple):
    name: str
    data: bytes


class Turn(NamedTuple):
    role: str
    text: str
    uploads: list[Upload]


class Picture(BaseModel):
    url: str


class Document(BaseModel):
    filename: str = ""
    file_data: str


class Part(BaseModel):
    type: Literal["text", "refusal", "image_url", "file"]
    text: str = ""
    refusal: str = ""
    image_url: Picture | None = None
    file: Document | None = None


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: list[Part] = Field(default=[], max_length=MAX_PARTS, fail_fast=True)

    @field_validator("content", mode="before")
    @classmethod
    def as_parts(cls, content: Any) -> Any:
        return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class Body(BaseModel):
    model: str = ""
    messages: list[Message] = Field(min_length=1, max_length=MAX_MESSAGES, fail_fast=True)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    reasoning_effort: str | None = None


class ChatRequest(NamedTuple):
    model: str
    effort: str
    turns: list[Turn]  # The last is the user's.
    stream: bool
    include_usage: bool


def read_request(content: bytes) -> ChatRequest:
    body = _body(content)
    if body.reasoning_effort and body.reasoning_effort not in EFFORTS:
        raise ParameterError("reasoning_effort", f"It must be one of {', '.join(EFFORTS)}.")
    effort = EFFORTS.get(body.reasoning_effort or "", "")
    counted = bool(body.stream_options and body.stream_options.include_usage)
    return ChatRequest(body.model, effort, _turns(body.messages), bool(body.stream), counted)


def _body(content: bytes) -> Body:
    try:
        fields = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        raise ParameterError(None, f"The body is not JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise ParameterError(None, "The body must be a JSON object.")
    for name, (is_harmless, why) in REFUSED.items():
        if fields.get(name) and not is_harmless(fields[name]):
            raise ParameterError(name, f"{why} Leave it out.", "unsupported_parameter")
    try:
        return Body.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        path = "".join(
            f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"]
        )
        raise ParameterError(path.removeprefix("."), f"{first['msg']}.") from None


def _turns(messages: list[Message]) -> list[Turn]:
    turns = [_turn(message, f"messages[{index}]") for index, message in enumerate(messages)]
    spoken = [index for index, turn in enumerate(turns) if turn.role != "system"]
    if not spoken or turns[spoken[-1]].role != "user":
        raise ParameterError(
            "messages", "The last one must be the user's, for the agent to answer."
        )
    turns.append(turns.pop(spoken[-1]))  # Some clients put instructions after it.
    if command := command_in(turns[-1].text):
        sentence = f"/{command} does nothing here, since each request is a new conversation."
        raise ParameterError("messages", sentence)
    if sum(len(turn.uploads) for turn in turns) > MAX_FILES:
        raise ParameterError("messages", f"A request takes up to {MAX_FILES} images and files.")
    return turns


def _turn(message: Message, where: str) -> Turn:
    role = {"developer": "system", "function": "tool"}.get(message.role, message.role)
    texts, uploads = [], []
    for index, part in enumerate(message.content):
        param = f"{where}.content[{index}]"
        if part.type in ("text", "refusal"):
            texts.append(part.text or part.refusal)
        elif role == "assistant":
            raise ParameterError(param, "An assistant's message can only hold text.")
        elif part.image_url:
            uploads.append(_decode(part.image_url.url, "image", param))
        elif part.file:
            uploads.append(_decode(part.file.file_data, part.file.filename or "file", param))
        else:
            raise ParameterError(param, f"It lacks its `{part.type}`.")
    if len(text := "\n\n".join(filter(None, texts))) > MAX_CHARACTERS:
        sentence = f"A message takes up to {MAX_CHARACTERS:,} characters. Send more as a file."
        raise ParameterError(where, sentence, "context_length_exceeded")
    return Turn(role, storable(text), uploads)


def _decode(url: str, name: str, param: str) -> Upload:
    head, _, encoded = url.partition(",")
    if not (head.startswith("data:") and head.endswith(";base64")):
        sentence = "Addresses are not fetched. Send it as data:TYPE;base64,DATA."
        raise ParameterError(param, sentence)
    try:
        data = base64.b64decode("".join(unquote(encoded).split()), validate=True)
    except ValueError:
        raise ParameterError(param, "Its data is not valid base64.") from None
    if "." not in name:
        name += mimetypes.guess_extension(head.removeprefix("data:").partition(";")[0]) or ""
    return Upload(name, data)
