"""Which calls each scope of a token opens. One that is not listed here needs `all`.

Routes are under /api/v1/, and `*` stands for an id or a number. Nothing is listed that changes
settings, destroys for good, or makes a credential or a share link.
"""

import re
from collections.abc import Collection

from workspaces.models import Scope

OPENAI_ROOT = "/api/openai/"
ID = re.compile(r"(?<=/)(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=/)")
INCLUDED_IN = {
    Scope.READ: {Scope.READ, Scope.WRITE, Scope.ALL},
    Scope.WRITE: {Scope.WRITE, Scope.ALL},
    Scope.OPENAI: {Scope.OPENAI, Scope.ALL},
    Scope.ALL: {Scope.ALL},
}


def _calls(prefix: str, lines: str) -> set[tuple[str, str]]:
    rows = (line.split() for line in lines.strip().splitlines())
    return {
        (method, prefix + route)
        for methods, *routes in rows
        for method in methods.split(",")
        for route in routes
    }


READING_FILES = "GET files/ files/info/ files/content/ files/preview/ files/archive/ files/text/"
WRITING_FILES = "PUT files/text/\nPUT,POST,DELETE files/uploads/*/\nPOST sandbox/restart/"
READS = {
    *_calls(
        "",
        """
        GET schema/ docs/ me/ models/ sandbox/ socket/ workspaces/ workspaces/*/members/
        GET automations/ automations/*/ automations/*/firings/
        GET conversations/ conversations/*/ runs/*/ sidebar/ board/ archived/ bookmarks/ marks/
        GET projects/ projects/*/ projects/*/repository/ artifacts/ memories/ memories/*/
        GET files/*/ files/*/download/ files/*/picture/
        """,
    ),
    *_calls(
        "conversations/*/",
        """
        GET entries/ events/ export/ queue/*/ turns/*/diff/ calls/*/output/ ports/ checkout/
        GET artifacts/*/ artifacts/*/preview/ artifacts/*/download/
        GET subagents/ subagents/*/ subagents/*/entries/
        GET tasks/ tasks/*/ tasks/*/output/ tasks/*/log/
        """,
    ),
    *_calls("conversations/*/", READING_FILES),
    *_calls("projects/*/", READING_FILES),
}
WRITES = {
    *_calls(
        "",
        """
        POST conversations/ files/ runs/*/stop/ runs/*/retry/ cards/*/answer/ memories/
        POST automations/preview/ automations/*/run/
        PATCH,DELETE conversations/*/ memories/*/
        """,
    ),
    *_calls(
        "conversations/*/",
        """
        POST messages/ rerun/ fork/ archive/ restore/ turns/*/undo/ previews/ sync/
        POST pull-request/ready/ pull-request/resume/
        POST stop-all/ tasks/*/stop/ subagents/*/stop/
        POST queue/*/move/ queue/*/send/ queue/*/steer/ queue/*/aside/
        PATCH,DELETE queue/*/
        PUT,DELETE pin/ unread/ turns/*/bookmark/ desktop/control/
        GET,POST desktop/
        GET desktop/screen/
        """,  # The screen's socket also carries keys and clicks.
    ),
    *_calls("conversations/*/", WRITING_FILES),
    *_calls("projects/*/", WRITING_FILES),
}


def scope_needed(method: str, path: str) -> Scope:
    if path.startswith(OPENAI_ROOT):
        return Scope.OPENAI
    call = ("GET" if method == "HEAD" else method, ID.sub("*", path).removeprefix("/api/v1/"))
    return Scope.READ if call in READS else Scope.WRITE if call in WRITES else Scope.ALL


def covers(scopes: Collection[str], needed: Scope) -> bool:
    return not INCLUDED_IN[needed].isdisjoint(scopes)
