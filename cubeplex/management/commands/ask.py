"""Lists `ask` among the commands. `cubeplex.cli` runs it without loading Django."""

from argparse import ArgumentParser, Namespace
from typing import Any

from django.core.management import BaseCommand

from cubeplex.ask.command import ask
from cubeplex.ask.options import DESCRIPTION, add_options


class Command(BaseCommand):
    help = DESCRIPTION
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        raise SystemExit(ask(Namespace(**options)))
