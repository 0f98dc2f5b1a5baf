"""The tool that generates an image, and its offer."""

import zlib
from dataclasses import replace

from django.utils.text import slugify
from pydantic import Field, field_validator

from agents import ledger
from agents.offers import Offer, Setting
from agents.tools.arguments import SandboxPath, ToolArguments
from agents.tools.results import fitted
from agents.tools.tool import Call, Proposal, Tool
from agents.web import images, services
from agents.web.models import Service
from artifacts.versions import present_bytes
from conversations.changes import changing
from conversations.models import Entry, Run
from core.database import database
from core.errors import RefusalError
from providers.exchange import Result, Tokens
from providers.models import Usage
from sandboxes.client import Sandbox, SandboxUnavailableError
from sandboxes.supervisor.protocol import RefusedError

MAX_NAME = 60
MOST_IN_A_RUN = 20  # They cost money, and need no approval.
DESCRIPTION = """\
Generate a picture from a full description. The person sees it as an artifact; the same title \
makes a new version. Not for charts or diagrams."""


class Showing(ToolArguments):
    title: str = Field(min_length=1, max_length=200)
    prompt: str = Field(min_length=1, max_length=images.MAX_PROMPT)
    shape: images.Shape = "square"


class Arguments(Showing):
    path: SandboxPath = Field("", description="Where to save the .png too, if your work needs it.")

    @field_validator("path")
    @classmethod
    def _png(cls, path: str) -> str:
        if path != "." and not path.lower().endswith(".png"):
            raise ValueError("it must end in .png")
        return "" if path == "." else path  # An empty path is normalised to ".".


@fitted
async def run(call: Call, arguments: Arguments) -> Result:
    if await database(_earlier_tries, call.entry) >= MOST_IN_A_RUN:
        sentence = f"A turn can generate {MOST_IN_A_RUN} images. Ask the person before making more."
        return Result(sentence, failed=True)
    try:
        access = await database(services.access, Service.Purpose.IMAGES)
        png, tokens = await images.generate(access, arguments.prompt, arguments.shape)
    except RefusalError as refusal:
        return Result(refusal.message, failed=True)
    await database(_charge, call.entry, access.service, tokens)
    title = arguments.title.strip()
    path = arguments.path or file_name(title)
    shown = await present_bytes(call=call.entry, content=png, path=path, title=title)
    saved = await _save(call.sandbox, path, png) if arguments.path else "It is not in a file."
    return Result(f"The person now sees “{shown['title']}”, version {shown['version']}. {saved}")


def file_name(title: str) -> str:
    """Titles that are cut short, or have no letters, must not become versions of one another."""
    name = slugify(title, allow_unicode=True)
    if not name or len(name) > MAX_NAME:
        name = f"{name[:MAX_NAME] or 'image'}-{zlib.crc32(title.encode()):08x}"
    return f"{name}.png"


def _earlier_tries(call: Entry) -> int:
    earlier = Entry.objects.filter(run=call.run_id, kind=call.kind, number__lt=call.number)
    return earlier.filter(blocks__0__name=TOOL.name).count()


async def _save(sandbox: Sandbox, path: str, png: bytes) -> str:
    try:
        await sandbox.upload(path, [png])
    except (RefusedError, SandboxUnavailableError) as refusal:
        return f"It could not be saved as a file. {refusal}"
    return f"It is saved at {path}."


def _charge(call: Entry, service: Service, tokens: Tokens) -> None:
    with changing(call.conversation_id, even_frozen=True) as change:
        active = change.run if change.run and change.run.pk == call.run_id else None
        run = active or Run.objects.get(entries=call)
        maker = {"model": service.model, "provider": service.get_api_display()}
        ledger.record(change, run, tokens, Usage.Purpose.IMAGE, **maker)
        call.refresh_from_db()
        change.update(call, details=call.details | {"usage": tokens})


async def _propose(sandbox: Sandbox, arguments: Arguments) -> Proposal:
    risk = "It creates this file, or replaces it, with a generated image."
    return Proposal("Generate an image", arguments.path, risk)


async def _as_needed(call: Entry, arguments: Arguments) -> Tool[Arguments]:
    """Saving it is an edit like any other."""
    return replace(TOOL, propose=_propose, sandboxed=True) if arguments.path else TOOL


TOOL = Tool(
    "generate_image",
    DESCRIPTION,
    Arguments,
    run,
    sandboxed=False,
    repeatable=False,  # Each try is paid for.
    variant=_as_needed,
)


def offer(setting: Setting) -> Offer | None:
    if not Service.objects.filter(pk=Service.Purpose.IMAGES, enabled=True).exists():
        return None
    if setting.sandbox and not setting.read_only:
        return Offer(tools=[TOOL.spec])
    return Offer(tools=[Tool(TOOL.name, DESCRIPTION, Showing).spec])
