"""Installs Open WebUI in the user's cache, and runs it offline against the mock model."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from benchmarks.servers import Server, ServerError, answers, free_port, running
from benchmarks.servers.cubeplex import temporary_home
from core import home
from cubeplex.launcher import ROOT

VERSION = "0.12.4"
TORCH = "torch==2.13.0"  # Asked for first and by version, so that pip can take a CPU build.
VENV = home.CACHE / f"open-webui-{VERSION}"
# These favour it: it loads no embedding model, and checks nobody's access to a model.
SETTINGS = {
    "OFFLINE_MODE": "true",
    "ANONYMIZED_TELEMETRY": "false",
    "GLOBAL_LOG_LEVEL": "WARNING",
    "ENABLE_OLLAMA_API": "false",
    "BYPASS_MODEL_ACCESS_CONTROL": "true",
    "RAG_EMBEDDING_ENGINE": "openai",
    "OPENAI_API_KEY": "none",
}
# Each has an address of its own, which would otherwise be OpenAI's.
FEATURES = ("", "RAG_", "IMAGES_", "IMAGES_EDIT_", "AUDIO_STT_", "AUDIO_TTS_", "AUDIO_REALTIME_")


def install() -> None:
    complete = VENV / ".complete"
    with FileLock(f"{VENV}.lock"):
        if complete.exists():
            return
        print(f"Installing Open WebUI {VERSION} in {VENV}...", file=sys.stderr)
        python = str(VENV / "bin" / "python")
        pip = [python, "-m", "pip", "install", "--quiet"]
        uv = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
        for argv in (
            [_python(), "-m", "venv", str(VENV)],
            [*pip, TORCH],
            [*(uv if shutil.which("uv") else pip), f"open-webui[postgres]=={VERSION}"],
        ):
            if subprocess.run(argv).returncode:
                raise ServerError("Open WebUI did not install; mend the cause above, then retry.")
        complete.touch()


@contextmanager
def serve(model_url: str, logs: Path, database_url: str = "") -> Iterator[Server]:
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="open-webui-bench-") as folder:
        # Little is inherited: it obeys hundreds of variables, provider keys among them.
        env = SETTINGS | {
            "PATH": os.defpath,
            "HOME": folder,
            "DATA_DIR": folder,
            "WEBUI_SECRET_KEY": secrets.token_urlsafe(32),
        }
        env |= {f"{feature}OPENAI_API_BASE_URL": f"{model_url}/v1" for feature in FEATURES}
        if database_url:
            env["DATABASE_URL"] = database_url
        with running(
            [VENV / "bin" / "open-webui", "serve", "--host=127.0.0.1", f"--port={port}"],
            env=env,
            cwd=Path(folder),
            log=logs / "open-webui.log",
            is_ready=lambda: answers(port, "/health"),
        ) as pid:
            yield Server(f"http://127.0.0.1:{port}", [pid], env)


@contextmanager
def serve_on_postgres(model_url: str, logs: Path) -> Iterator[Server]:
    script, log = [sys.executable, "-m", "benchmarks.servers.postgres"], logs / "postgres.log"
    with temporary_home() as env:

        def ask(action: str) -> str:
            return subprocess.check_output([*script, action], env=env, cwd=ROOT, text=True).strip()

        with (
            running(
                [*script, "start"],
                env=env,
                log=log,
                is_ready=lambda: "ready to accept connections" in log.read_text(),
                stop=lambda: ask("stop"),
            ) as database,
            serve(model_url, logs, ask("url")) as server,
        ):
            yield replace(server, pids=[*server.pids, database])


def _python() -> str:
    if sys.version_info < (3, 13):
        return sys.executable
    if older := shutil.which("python3.12") or shutil.which("python3.11"):
        return older
    raise ServerError("Open WebUI needs Python 3.11 or 3.12; install one, then run this again.")
