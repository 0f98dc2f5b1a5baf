"""Setting up the local model, with stand-ins for the hub and for llama-server."""

import os
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_api

from core import daemons
from providers.actions import add_model, provider_at
from providers.local import download, setup
from providers.models import LocalModel, Model, Provider
from providers.routing import endpoints, usable_models
from tests.providers.canned import Canned, Hub
from tests.services import wait_until

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("broker", "llama")]
PATH = "site/local-model/"
REPO = "maker/tiny-GGUF"
WEIGHTS = b"GGUF" + os.urandom(65_532)


class Llama:
    """Stands in for `up` and the llama-server that it would run."""

    def __init__(self, servers):
        self.servers, self.argv, self.starting = servers, None, False
        self.log, self.launches = "", 0

    def option(self, name):
        return self.argv[self.argv.index(name) + 1]

    def keep_running(self, name, argv):
        self.argv = argv
        self.launches += 1
        if "broken" in self.option("--model"):
            self.log += f"0.{self.launches} E error loading model: unknown architecture\n"
        else:
            self.starting = True

    def log_tail(self, name, lines):
        # Like the real one, it listens only after it has been found not to.
        if self.starting:
            self.starting = False
            server = self.servers.enter_context(Canned(int(self.option("--port"))))
            server.pages["/props"] = {"default_generation_settings": {"n_ctx": 8192}}
        return self.log

    def dismiss(self, name):
        self.argv = None


@pytest.fixture
def llama(monkeypatch):
    with ExitStack() as servers:
        llama = Llama(servers)
        monkeypatch.setattr(setup, "program", Path)
        monkeypatch.setattr(daemons, "keep_running", llama.keep_running)
        monkeypatch.setattr(daemons, "dismiss", llama.dismiss)
        monkeypatch.setattr(daemons, "log_tail", llama.log_tail)
        yield llama
        wait_until(no_set_up_is_running)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with Hub() as hub:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(hf_api.api, "endpoint", hub.url)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1024)
        monkeypatch.setattr(download, "FOLDER", tmp_path / "cache")
        hub.publish(REPO, "tiny.gguf", WEIGHTS)
        yield hub


def no_set_up_is_running():
    return all(thread.name != "local-model" for thread in threading.enumerate())


def current(client):
    return client.get(PATH).json()["current"]


def run(client, source):
    assert client.post(PATH, {"source": str(source)}).status_code == 202
    wait_until(lambda: current(client)["status"] not in LocalModel.UNDER_WAY)
    return current(client)


def stall_halfway(client, hub):
    hub.flowing.clear()
    client.post(PATH, {"source": REPO})
    wait_until(lambda: current(client)["done_bytes"] == len(WEIGHTS) // 2)


def weights(folder, name):
    (folder / name).write_bytes(WEIGHTS)
    return folder / name


def test_a_repo_becomes_a_usable_model_with_its_true_window(as_admin, hub, llama):
    assert run(as_admin, REPO)["status"] == "ready"
    [endpoint] = endpoints("tiny")
    assert (endpoint.window, endpoint.output_price) == (8192, 0)
    assert endpoint.base_url == f"http://{llama.option('--host')}:{llama.option('--port')}/v1"
    assert Path(llama.option("--model")).read_bytes() == WEIGHTS
    assert Path(llama.option("--api-key-file")).read_text() == endpoint.api_key
    assert "--jinja" in llama.argv and endpoint.api_key not in llama.argv


def test_a_stopped_download_goes_on_from_where_it_was(as_admin, hub, llama):
    stall_halfway(as_admin, hub)
    assert current(as_admin)["total_bytes"] == len(WEIGHTS)
    as_admin.post(f"{PATH}stop/")
    hub.flowing.set()
    wait_until(no_set_up_is_running)
    assert (current(as_admin)["status"], llama.argv) == ("stopped", None)

    assert run(as_admin, current(as_admin)["source"])["status"] == "ready"
    assert hub.offsets[1] >= len(WEIGHTS) // 2


def test_a_downloaded_model_starts_again_without_the_hub(as_admin, hub):
    source = run(as_admin, REPO)["source"]
    hub.seen.clear()
    assert (run(as_admin, source)["status"], hub.seen) == ("ready", [])


def test_every_part_of_a_split_model_is_fetched(as_admin, hub, llama):
    names = [f"big-0000{part}-of-00002.gguf" for part in (1, 2)]
    for name in names:
        hub.publish("maker/big", name, WEIGHTS)
    assert run(as_admin, "maker/big")["done_bytes"] == 2 * len(WEIGHTS)
    assert sorted(p.name for p in Path(llama.option("--model")).parent.glob("*.gguf")) == names


def test_a_damaged_download_is_thrown_away(as_admin, hub):
    hub.publish(REPO, "tiny.gguf", WEIGHTS, served=WEIGHTS[::-1])
    assert "arrived damaged" in run(as_admin, REPO)["error"]
    hub.publish(REPO, "tiny.gguf", WEIGHTS)
    assert run(as_admin, REPO)["status"] == "ready"


def test_a_failed_download_says_why_and_leaves_the_old_model_running(as_admin, hub, llama):
    run(as_admin, REPO)
    failed = run(as_admin, f"{REPO}/missing.gguf")
    assert failed["status"] == "failed"
    assert f"404 for {REPO}/missing.gguf" in failed["error"]
    assert llama.argv and endpoints("tiny")


def test_a_model_that_cannot_load_says_why_and_is_not_held_against_the_next(
    as_admin, llama, tmp_path
):
    assert "unknown architecture" in run(as_admin, weights(tmp_path, "broken.gguf"))["error"]
    assert llama.argv is None
    assert run(as_admin, weights(tmp_path, "sound.gguf"))["status"] == "ready"


def test_a_set_up_whose_worker_died_is_taken_up(as_admin, tmp_path):
    file = weights(tmp_path, "tiny.gguf")
    LocalModel.objects.create(file=file, status="loading", leased_until="2020-01-01T00:00Z")
    wait_until(lambda: current(as_admin)["status"] == "ready")


def test_it_can_be_replaced_stopped_and_removed(as_admin, llama, tmp_path):
    run(as_admin, weights(tmp_path, "old.gguf"))
    provider = run(as_admin, weights(tmp_path, "new.gguf"))["provider"]
    assert list(Model.objects.values_list("name", "default")) == [("new", True)]
    assert as_admin.delete(f"site/providers/{provider}/").json()["code"] == "local_provider"

    as_admin.post(f"{PATH}stop/")
    assert (llama.argv, usable_models().count()) == (None, 0)
    run(as_admin, current(as_admin)["source"])
    assert usable_models().count() == 1

    as_admin.delete(PATH)
    assert (llama.argv, current(as_admin), Model.objects.count()) == (None, None, 0)


def test_a_replacement_stays_the_fallback_of_other_models(as_admin, tmp_path):
    hosted = provider_at(kind="openai-compatible", base_url="http://one.example/v1", api_key="")
    add_model(provider=hosted, name="big", window=8000)
    local = Provider.objects.get(pk=run(as_admin, weights(tmp_path, "old.gguf"))["provider"])
    add_model(provider=local, name="big", window=8000)
    run(as_admin, weights(tmp_path, "new.gguf"))
    assert [endpoint.model for endpoint in endpoints("big")] == ["big", "new"]
    assert [(m.name, m.default) for m in usable_models()] == [("big", True), ("new", False)]
