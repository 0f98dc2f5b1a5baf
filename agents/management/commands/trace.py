"""Prints a run's trace."""

from typing import Any

import psutil
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agents.traces.reading import find_run, read_trace, record_reading
from agents.traces.requests import as_sent
from agents.traces.terminal import as_text, printable
from conversations.models import Run
from conversations.statuses import MODEL_CALLS


class Command(BaseCommand):
    help = "Prints a run's model calls, tool calls, approvals and retries."
    requires_system_checks = []  # They load every view, which this command has no use for.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", metavar="RUN_ID")
        more = parser.add_mutually_exclusive_group()
        more.add_argument("--full", action="store_true", help="Add text, arguments and results.")
        more.add_argument(
            "--request", metavar="SPAN", help="Print only the request of a span such as model-2."
        )

    def handle(self, *_: Any, **options: Any) -> None:
        if (run := find_run(options["run"])) is None:
            raise CommandError("No run has that id. Copy it from the info chip under a reply.")
        record_reading(run, None, "manage.py trace", account=psutil.Process().username())
        if options["request"] is None:
            self.stdout.write(as_text(read_trace(run), full=options["full"]))
        else:
            self._print_request(run, options["request"].removeprefix("model-"))

    def _print_request(self, run: Run, number: str) -> None:
        replies = run.entries.filter(kind__in=MODEL_CALLS)
        if not number.isdecimal() or not (reply := replies.filter(number=int(number)).first()):
            raise CommandError("--request must name one of this run's model calls, as in model-2.")
        shown = as_sent(reply)
        if shown.note:
            self.stderr.write(printable(shown.note))
        self.stdout.write(printable(shown.json))
