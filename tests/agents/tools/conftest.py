import json
import uuid

import pytest

from agents.tools import TOOLS
from agents.tools.tool import Call
from conversations.models import Entry
from tests.sandboxes.shell import workspace


class Agent:
    """Uses the tools as the loop does."""

    def __init__(self, sandbox, boot):
        self.sandbox, self.boot = sandbox, boot
        self.folder = workspace(sandbox)

    def call(self, max_characters=10_000):
        return Call(str(uuid.uuid4()), self.sandbox, self.boot, max_characters, Entry())

    async def use(self, name, call=None, **arguments):
        return await TOOLS[name].run(call or self.call(), self._parse(name, arguments))

    async def propose(self, name, **arguments):
        return await TOOLS[name].propose(self.sandbox, self._parse(name, arguments))

    async def put(self, path, data):
        """Make a file with exactly these bytes, owned by the sandbox's user."""
        await self.use("write", path=path, content="")
        (self.folder / path).write_bytes(data)

    def _parse(self, name, arguments):
        return TOOLS[name].arguments.model_validate_json(json.dumps(arguments))


@pytest.fixture
async def agent(sandbox):
    return Agent(sandbox, await sandbox.wake())
