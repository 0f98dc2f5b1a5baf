"""The official Node client and Open WebUI, against a real installation."""

import asyncio
import json
import subprocess
from http.client import HTTPConnection

import openai
import psycopg
import pytest

from benchmarks.drivers import Chat
from benchmarks.drivers import openwebui as driver
from benchmarks.servers import openwebui
from tests.people import RemotePerson
from tests.scripted import script, words
from tests.scripted.server import KEY
from tests.services import wait_until
from tests.stack import Stack

pytestmark = pytest.mark.slow

NODE = """
import OpenAI from "openai";
const [plain, cut, failing] = process.argv.slice(2);
const client = new OpenAI();
const body = (content) => ({ model: "scripted", messages: [{ role: "user", content }] });
const failure = (error) => [error.constructor.name, error.status, error.code];
const stream = client.chat.completions.stream({
  ...body(cut), stream_options: { include_usage: true },
});
const streamed = await stream.finalChatCompletion();
console.log(JSON.stringify({
  models: (await client.models.list()).data.map((model) => model.id),
  plain: (await client.chat.completions.create(body(plain))).choices[0].message.content,
  streamed: [streamed.choices[0].message.content, streamed.usage.total_tokens > 0],
  failed: await client.chat.completions.create(body(failing)).catch(failure),
  stranger: await new OpenAI({ apiKey: "wrong" }).models.list().catch(failure),
}));
"""


@pytest.fixture(scope="module")
def site(scripted_server):
    with Stack(KEY=KEY) as stack:
        model = ["--kind=openai-compatible", f"--base-url={scripted_server.url}"]
        stack.manage("addmodel", "scripted", *model, "--api-key-env=KEY", "--window=200000")
        stack.caller = RemotePerson(stack, "caller@example.com")
        yield stack


def test_the_node_client(site, scripted, tmp_path):
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / "try.mjs").write_text(NODE)
    subprocess.run(["npm", "install", "--no-audit", "openai"], cwd=tmp_path, check=True)
    steps = [script("Hello."), script({"words": 20, "fail": "cut"}), script({"fail": "quota"})]
    env = {"OPENAI_BASE_URL": f"{site.url}/api/openai/v1", "OPENAI_API_KEY": site.caller.token}
    said = subprocess.check_output(["node", "try.mjs", *steps], cwd=tmp_path, env=site.env | env)
    assert json.loads(said) == {
        "models": ["scripted"],
        "plain": "Hello.",
        "streamed": [words(20), True],
        "failed": ["InternalServerError", 502, "provider_quota"],
        "stranger": ["AuthenticationError", 401, "invalid_api_key"],
    }
    assert len(scripted.requests) == 4  # The cut one twice, and the failing one once.


async def test_waiting_requests_hold_no_connection_and_stop_with_their_clients(site, scripted):
    def count(query):
        with psycopg.connect(url) as database:
            return database.execute(f"SELECT count(*) FROM {query}").fetchone()[0]

    url, base = site.setting("DATABASE_URL"), f"{site.url}/api/openai/v1"
    async with openai.AsyncOpenAI(base_url=base, api_key=site.caller.token) as client:
        messages = [{"role": "user", "content": script({"words": 8, "gate": "held"})}]
        body = {"model": "scripted", "messages": messages, "stream": True}
        streams = await asyncio.gather(
            *(client.chat.completions.create(**body) for _ in range(100))
        )
        assert count("conversations_run WHERE ended_at IS NULL") == 100
        assert count("pg_stat_activity WHERE datname = current_database()") < 30
        await asyncio.gather(*(stream.close() for stream in streams))
    wait_until(lambda: count("conversations_run WHERE status = 'stopped'") == 100, timeout=60)

    connection = HTTPConnection("127.0.0.1", site.port)
    connection.request("POST", "/api/openai/v1/models", headers={"Content-Length": str(21 << 20)})
    assert json.load(connection.getresponse())["error"]["code"] == "too_large"
    connection.close()


@pytest.mark.timeout(1800)  # The first run installs it.
async def test_open_webui(site, scripted, tmp_path, monkeypatch):
    openwebui.install()
    monkeypatch.setitem(openwebui.SETTINGS, "OPENAI_API_KEY", site.caller.token)
    monkeypatch.setattr(driver, "MODEL", "scripted")
    with openwebui.serve(f"{site.url}/api/openai", tmp_path) as server:
        await driver.OpenWebUI.add_accounts(server, [1])
        person, chat = driver.OpenWebUI(server, 1), Chat()
        try:
            await person.sign_in()
            first = script({"words": 30, "delay": 0.02})
            pieces = [piece async for piece in person.send(chat, first)]
            assert len(pieces) > 1 and "".join(pieces) == words(30)
            assert (
                "".join([piece async for piece in person.send(chat, script("Again."))]) == "Again."
            )
            assert await person.stored_reply(chat) == "Again."
            assert words(30) in json.dumps(scripted.turn_requests[-1].body["messages"])
            with pytest.raises(RuntimeError, match="quota"):
                _ = [piece async for piece in person.send(chat, script({"fail": "quota"}))]
        finally:
            await person.close()
