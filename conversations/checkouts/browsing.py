"""Lets a person open a checkout's files before the agent has needed them."""

import asyncio

from asgiref.sync import async_to_sync

from conversations.checkouts import git
from conversations.models import Conversation
from core.errors import RefusalError
from core.text import storable
from sandboxes.client import SandboxRestartedError
from sandboxes.supervisor.protocol import RefusedError

PATIENCE = 20  # A request thread waits. The host goes on fetching without it.


def clone_if_due(conversation: Conversation) -> None:
    checkout = conversation.root.checkout
    if checkout is None or checkout.cloned:
        return

    async def clone() -> None:
        await asyncio.wait_for(git.clone(checkout), PATIENCE)

    try:
        async_to_sync(clone)()
    except TimeoutError:
        sentence = "The repository is still being fetched. Try again in a moment."
        raise RefusalError("not_cloned", sentence, status=409) from None
    except (RefusedError, SandboxRestartedError) as error:
        raise RefusalError("not_cloned", storable(str(error)), status=409) from None
