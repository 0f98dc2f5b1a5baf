"""Measures each product in turn against one mock model, then compares them."""

import asyncio
import json
import os
import platform
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path

import psutil

from benchmarks import table
from benchmarks.drivers import Driver
from benchmarks.drivers.cubeplex import CubePlex
from benchmarks.drivers.openwebui import OpenWebUI
from benchmarks.figures import Results
from benchmarks.options import OURS, POSTGRES_PEER, SQLITE_PEER, Options, parse
from benchmarks.scenarios import measure
from benchmarks.servers import Server, ServerError, cubeplex, mock_model, openwebui

Serve = Callable[[str, Path], AbstractContextManager[Server]]
PRODUCTS: dict[str, tuple[Serve, type[Driver]]] = {
    OURS: (cubeplex.serve, CubePlex),
    SQLITE_PEER: (openwebui.serve, OpenWebUI),
    POSTGRES_PEER: (openwebui.serve_on_postgres, OpenWebUI),
}
OPEN_FILES = 65536


def compare(options: Options) -> dict[str, Results]:
    products = [name for name in PRODUCTS if not options.only or name in options.only]
    if products != [OURS]:
        openwebui.install()
    columns: dict[str, Results] = {}
    with mock_model(options.out) as model_url:
        for name in products:
            serve, driver = PRODUCTS[name]
            skipped = [
                row for row, figures in columns.get(OURS, {}).items() if "skipped" in figures
            ]
            with serve(model_url, options.out / name) as server:
                print(f"{name} is at {server.url}, under pid {server.pids[0]}", file=sys.stderr)
                columns[name] = asyncio.run(measure(options, server, driver, model_url, skipped))
            save(options, columns)  # A later product's failure must not lose these figures.
    return columns


def save(options: Options, columns: dict[str, Results]) -> None:
    document = {
        "options": {name: value for name, value in asdict(options).items() if name != "out"},
        "machine": {
            "cores": len(os.sched_getaffinity(0)),
            "memory_gib": round(psutil.virtual_memory().total / 2**30),
            "python": platform.python_version(),
        },
        "peer": f"Open WebUI {openwebui.VERSION}",
        "results": columns,
        "ratios": table.ratios(columns),
    }
    (options.out / "results.json").write_text(json.dumps(document, indent=1) + "\n")


def passed(columns: dict[str, Results]) -> bool:
    """A reply that the peer loses is a result. One that we lose is a failure."""
    broken = any("error" in figures for results in columns.values() for figures in results.values())
    ours = columns.get(OURS, {}).values()
    return not broken and not any(row.get("failed") or row.get("not_stored_whole") for row in ours)


def main() -> None:
    options = parse(list(PRODUCTS))
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    # The servers inherit this, so that none fails for want of sockets.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))
    try:
        columns = compare(options)
    except ServerError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
    print(f"\n{table.render(columns)}\n\nThe figures and the logs are in {options.out}.")
    sys.exit(0 if passed(columns) else 1)


if __name__ == "__main__":
    main()
