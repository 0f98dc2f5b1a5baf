"""Each version of the agent's instructions and tools, stored once."""

from functools import cached_property

import orjson
from django.db import models

from agents.connectors import models as connectors  # noqa: F401  (Django finds models from here.)
from agents.memories import models as memories  # noqa: F401  (Django finds models from here.)
from agents.web import models as web  # noqa: F401  (Django finds models from here.)
from providers.exchange import ToolSpec


class Prompt(models.Model):
    digest = models.CharField(primary_key=True)
    instructions = models.TextField()
    # Text, because jsonb would reorder the keys, and providers cache on the exact bytes.
    tools = models.TextField()
    project_id = models.UUIDField(null=True, help_text="A run's trace may outlive that project.")

    def __str__(self) -> str:
        return self.digest[:12]

    @cached_property
    def specs(self) -> list[ToolSpec]:
        return [ToolSpec(**tool) for tool in orjson.loads(self.tools)]
