"""Lists `up` among the commands. `cubeplex.cli` runs a plain `up` without loading Django."""

from typing import Any

from django.core.management import BaseCommand

from cubeplex.launcher.up import up


class Command(BaseCommand):
    help = "Run CubePlex and every server that it needs, until Ctrl+C."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        up()
