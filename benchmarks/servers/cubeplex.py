"""Runs CubePlex as `bin/start` does, in a temporary home."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from benchmarks.model import MODEL
from benchmarks.servers import Server, ServerError, answers, free_port, running
from cubeplex.launcher import ROOT

WINDOW = 10_000_000  # Far above any history, so that the model is sent all of it.


@contextmanager
def serve(model_url: str, logs: Path) -> Iterator[Server]:
    port = free_port()
    with temporary_home() as env:
        env["CUBEPLEX_PORT"] = str(port)
        try:
            with running(
                [sys.executable, "manage.py", "up"],
                env=env,
                log=logs / "up.log",
                is_ready=lambda: answers(port, "/healthz"),
            ) as pid:
                add_model(env, model_url)
                yield Server(f"http://127.0.0.1:{port}", [pid], env)
        finally:
            for log in Path(env["CUBEPLEX_HOME"]).glob("logs/*.log"):
                shutil.copy(log, logs)


@contextmanager
def temporary_home() -> Iterator[dict[str, str]]:
    """Yield the environment of a new home, with none of the user's own databases or keys."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("CUBEPLEX_", "DJANGO_", "DATABASE_URL", "REDIS_URL"))
        and not name.endswith("_API_KEY")
    }
    with tempfile.TemporaryDirectory(prefix="cubeplex-bench-") as home:
        yield inherited | {"CUBEPLEX_HOME": home}


def add_model(env: Mapping[str, str], model_url: str) -> None:
    argv = [sys.executable, "manage.py", "addmodel", MODEL, "--kind=openai-compatible"]
    argv += [f"--base-url={model_url}/v1", f"--window={WINDOW}"]
    result = subprocess.run(argv, env=env, cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        raise ServerError(f"CubePlex did not take the mock model: {result.stderr.strip()}")
