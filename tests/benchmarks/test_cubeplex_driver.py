"""The benchmark's driver and its stored history keep up with the product."""

from contextlib import AsyncExitStack

import psycopg
import pytest

from benchmarks.drivers import Chat, Http
from benchmarks.drivers.cubeplex import CubePlex
from benchmarks.model import MODEL
from benchmarks.servers import Server, mock_model
from benchmarks.servers.cubeplex import add_model
from benchmarks.turns import audit, talk

REMOVE_MODEL = f"""
from providers.actions import remove_provider
from providers.models import Provider
remove_provider(Provider.objects.get(routes__model__name={MODEL!r}))
"""
SHAPES = """
    SELECT kind, entry.status, run.status, author_id IS NULL, message_id IS NULL,
        settled_at IS NULL, ARRAY(SELECT jsonb_object_keys(details)),
        ARRAY(SELECT jsonb_object_keys(blocks -> 0))
    FROM conversations_entry entry JOIN conversations_run run ON run.id = run_id
    WHERE entry.conversation_id = %s ORDER BY number
"""


@pytest.fixture
def model_url(stack, tmp_path):
    stack.wait_healthy()
    with mock_model(tmp_path) as url:
        add_model(stack.env, url)
        yield url
    stack.manage("shell", "-c", REMOVE_MODEL)  # The browser tests share this stack.


async def test_a_person_goes_on_with_a_stored_chat_and_starts_another(stack, model_url):
    server = Server(stack.url, [stack.launcher.pid], stack.env)
    await CubePlex.add_accounts(server, [1])
    user, mock = CubePlex(server, 1), Http(model_url)
    async with mock.http, AsyncExitStack() as exits:
        exits.push_async_callback(user.close)
        await user.sign_in()
        older, newer = await user.store({"Older": ["a", "b"], "Newer": ["c", "d", "e", "f"]})
        assert await user.list_chats() == ["Newer", "Older"]
        assert await user.search("b") == ["Older"]
        assert await user.open(newer) == 4

        for chat, history in ((older, 2), (Chat(), 0)):
            turn = await talk(user, chat, tokens=10, rate=50, timeout=30)
            figures = await audit(mock, [turn], history=history)
            assert (turn.error, figures["not_stored_whole"]) == (None, 0)
            assert figures["messages_sent_to_model"] == history + 2  # The prompt, and the message.

    with psycopg.connect(stack.setting("DATABASE_URL")) as database:
        shapes = database.execute(SHAPES, [older.id]).fetchall()
    stored_turn, real_turn = shapes[:3], shapes[3:]
    assert stored_turn == real_turn
