"""The command's options."""

import os
from argparse import ArgumentParser
from pathlib import Path
from uuid import UUID

DESCRIPTION = "Send the agent a message, and print its reply as it comes."


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="MESSAGE", help="Piped input is added to it.")
    add("-f", "--file", action="append", type=Path, default=[], help="Attach a file; repeatable.")
    which = parser.add_mutually_exclusive_group().add_argument
    which("-c", "--continue", dest="latest", action="store_true", help="Use your latest one.")
    which("--conversation", type=UUID, metavar="ID", help="Go on in this conversation.")
    add("-m", "--model", help="A model's name.")
    add("--effort", choices=["off", "low", "medium", "high", "max"])
    add("--permissions", choices=["read_only", "ask", "auto"], help="A new one starts in ask.")
    add("--workspace", metavar="NAME", help="Its name or id; your first by default.")
    add("--project", type=UUID, metavar="ID", help="Start the conversation in this project.")
    add("-q", "--quiet", action="store_true", help="Print only the final reply, once it is whole.")
    add("--url", help="The server; by default CUBEPLEX_URL, or else the one on this machine.")
    add("--token", default=os.environ.get("CUBEPLEX_TOKEN", ""), help="Or set CUBEPLEX_TOKEN.")
