"""Runs the command from its options to its exit status."""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from core import home
from core.errors import RefusalError
from cubeplex.ask import sending
from cubeplex.ask.client import Client
from cubeplex.ask.following import Follower
from cubeplex.ask.options import DESCRIPTION, add_options
from cubeplex.ask.screen import Screen

STATUSES = {"usage": 2, "needs_a_person": 3}  # Any other failure is 1.
INTERRUPTED, PIPE_CLOSED = 128 + signal.SIGINT, 128 + signal.SIGPIPE
STOP_PATIENCE = 5


def main(arguments: list[str]) -> int:
    parser = ArgumentParser("cubeplex ask", description=DESCRIPTION)
    add_options(parser)
    return ask(parser.parse_intermixed_args(arguments))


def ask(options: Namespace) -> int:
    screen = Screen(quiet=options.quiet)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _talk(options, screen)
    except KeyboardInterrupt:
        return INTERRUPTED
    except RefusalError as refusal:
        screen.end_line()
        screen.warn(refusal.message)
        return STATUSES.get(refusal.code, 1)


def _talk(options: Namespace, screen: Screen) -> int:
    client = Client(options.url or home.URL, options.token, screen.warn)
    text, files = sending.gather(options)
    state = sending.find_conversation(client, options)
    workspace = state["workspace"] if state else sending.find_workspace(client, options)
    message = sending.compose(client, options, workspace, text, files)
    follower = None
    try:
        with _interrupt_held():  # Until we know which run to stop.
            if state:
                sent = sending.go_on(client, options, state, message)
            else:
                sent = sending.start(client, options, workspace, message)
            follower = Follower(client, screen, sent)
        if not state:
            screen.note(f"Conversation {sent.conversation}")
        follower.follow()
        screen.end_line()
    except (KeyboardInterrupt, BrokenPipeError) as error:
        if unread := isinstance(error, BrokenPipeError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if follower:
            client.patience = STOP_PATIENCE
            follower.stop()
        if unread:
            return PIPE_CLOSED
        screen.end_line()
        screen.warn("Stopped.")
        return INTERRUPTED
    return 0


@contextmanager
def _interrupt_held() -> Iterator[None]:
    """Put off the first Ctrl+C until the end of the block. A second acts at once."""
    held = False

    def hold(*_: object) -> None:
        nonlocal held
        if held:
            raise KeyboardInterrupt
        held = True

    usual = {each: signal.signal(each, hold) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for each, handler in usual.items():
            signal.signal(each, handler)
    if held:
        raise KeyboardInterrupt
