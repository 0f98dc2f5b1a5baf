"""The local model, on the real llama-server, comes through kills, restarts and bad files."""

import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from providers.local.download import FOLDER
from tests.providers.canned import Hub
from tests.real_model import smollm
from tests.real_model.site import LLAMA, LOCAL, Site
from tests.services import wait_until
from tests.stack import Stack

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
REPO = "maker/small-GGUF"


@pytest.fixture
def weights():
    return (smollm.folder() / f"{smollm.NAME}.gguf").read_bytes()


@pytest.fixture
def hub(weights):
    with Hub() as hub:
        hub.publish(REPO, "small.gguf", weights)
        yield hub


@pytest.fixture
def site(hub):
    with Stack(HF_ENDPOINT=hub.url, HF_HUB_DISABLE_IMPLICIT_TOKEN="1", **LLAMA) as stack:
        yield Site(stack)
    shutil.rmtree(FOLDER / Path(REPO).parent, ignore_errors=True)


def test_a_download_outlives_its_worker_and_the_model_outlives_a_restart(site, hub):
    hub.flowing.clear()
    site.curl(LOCAL, {"source": REPO})
    wait_until(lambda: site.local_model()["done_bytes"], timeout=500)
    site.stack.kill("worker")
    hub.flowing.set()
    # Nobody asks after the set-up, so the new worker must find it by itself.
    [model] = wait_until(lambda: site.curl("models/")["results"], timeout=120)
    assert model["window"] == smollm.WINDOW
    assert hub.offsets[0] == 0 < hub.offsets[1]

    site.stack.stop()
    site.stack.start()
    provider = f"site/providers/{site.local_model()['provider']}/"
    address = site.curl(provider)["base_url"]
    wait_until(lambda: status_of(f"{address}/health") == "200", timeout=120)
    assert site.curl(f"{provider}test/", {"model": "small"})["reply"]
    assert status_of(f"{address}/chat/completions", "--json", "{}") == "401"

    server = site.stack.pid("llama-server")
    site.curl(f"{LOCAL}stop/", {})
    wait_until(lambda: not psutil.pid_exists(server))


def test_a_cut_off_file_fails_with_the_cause_and_a_sound_one_then_runs(site, weights, tmp_path):
    (tmp_path / "cut.gguf").write_bytes(weights[: len(weights) // 2])
    assert "corrupted or incomplete" in site.run_local_model(tmp_path)["error"]
    assert site.run_local_model(smollm.folder())["status"] == "ready"


def status_of(url, *options):
    command = ["curl", "--silent", "--noproxy", "*", "--write-out", "%{http_code}", url, *options]
    return subprocess.run(command, capture_output=True, text=True).stdout[-3:]
