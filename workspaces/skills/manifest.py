"""Reads and writes SKILL.md: YAML front matter between two `---` lines, then Markdown."""

import codecs
import json
import re
from typing import Any, NamedTuple

import yaml

from core.errors import RefusalError
from core.text import storable

FILE_NAME = "SKILL.md"
MAX_NAME, MAX_FRONT_MATTER, MAX_CHARACTERS = 64, 10_000, 200_000
MAX_BRACKETS = 200  # PyYAML takes seconds over thousands.
# The composer's commands and their aliases, which share the palette with skills.
COMMANDS = frozenset(
    {"help", "new", "stop", "cancel", "rename", "title", "model", "effort", "share", "attach"}
    | {"upload", "skills", "mcp", "compact", "summarise", "summarize", "clear"}
)

NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
PARTS = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
# `description: Use when: asked` is not YAML, but other agents take it, so skills are written so.
BARE_VALUE = re.compile(r"^([\w-]+): +([^\s'\"|>{].*)$", re.MULTILINE)


class Manifest(NamedTuple):
    name: str
    description: str
    text: str


def decode(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return storable(data.decode("utf-16" if wide else "utf-8-sig")).replace("\r\n", "\n")
    except UnicodeError:
        raise _invalid("It is not UTF-8 text. Save it as UTF-8.") from None


def read(text: str, *, folder: str = "") -> Manifest:
    """A skill that gives no name is called after its `folder`."""
    if len(text) > MAX_CHARACTERS:
        raise _invalid(f"It has over {MAX_CHARACTERS:,} characters. Move some to other files.")
    fields = _fields(split(text)[0])
    name, description = fields.get("name") or folder, fields.get("description")
    for key, value in (("name", name), ("description", description)):
        if not isinstance(value, str) or not value.strip():
            raise _invalid(f"Its front matter needs a `{key}`, as plain text.")
    return Manifest(clean_name(name), storable(" ".join(str(description).split())), text)


def write(name: str, description: str, instructions: str, *, over: str = "") -> Manifest:
    """Keep the rest of the front matter of the text that this is written `over`."""
    front = split(over)[0] if over else ""
    fields = _fields(front) if over else {}
    named = {"name": clean_name(name), "description": description}
    if any(" ".join(str(fields.get(key)).split()) != value for key, value in named.items()):
        front = yaml.safe_dump(fields | named, sort_keys=False, allow_unicode=True, width=100)
    return read(f"---\n{front}---\n\n{instructions.rstrip()}\n")


def split(text: str) -> tuple[str, str]:
    if not (parts := PARTS.match(text)):
        raise _invalid("It must begin with front matter: `name` and `description` between `---`s.")
    return parts[1], parts[2]


def clean_name(given: str) -> str:
    name = re.sub(r"[\s_]+", "-", given.strip().lower())
    if len(name) > MAX_NAME or not NAME.fullmatch(name):
        raise _invalid(
            f"“{storable(given[:80])}” cannot be a skill's name. Use up to {MAX_NAME} letters "
            "(a to z) and digits, with single hyphens between words."
        )
    if name in COMMANDS:
        raise RefusalError("reserved_name", f"/{name} is a command. Give the skill another name.")
    return name


def _fields(front: str) -> dict[str, Any]:
    if len(front) > MAX_FRONT_MATTER:
        raise _invalid(f"Its front matter has over {MAX_FRONT_MATTER:,} characters.")
    if front.count("[") + front.count("{") > MAX_BRACKETS:
        raise _invalid(f"Its front matter opens over {MAX_BRACKETS} brackets.")
    quoted = BARE_VALUE.sub(
        lambda line: f"{line[1]}: {json.dumps(line[2], ensure_ascii=False)}", front
    )
    for attempt in (front, quoted):
        try:
            fields = yaml.load(attempt, yaml.BaseLoader)  # It makes only text, lists and mappings.
            return fields if isinstance(fields, dict) else {}
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 2 if error.problem_mark else 2
            cause = f"{error.problem}, on line {line}"
        except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
            cause = "it has a forbidden character, or is nested too deeply"
    raise _invalid(f"Its front matter is not valid YAML: {cause}.")


def _invalid(sentence: str) -> RefusalError:
    return RefusalError("invalid_skill", sentence)
