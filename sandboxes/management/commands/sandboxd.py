"""Runs the sandbox host. `python -m sandboxes.sandboxd` does the same without loading Django."""

from typing import Any

from django.core.management.base import BaseCommand

from sandboxes.sandboxd import serve


class Command(BaseCommand):
    help = "Run the sandbox host."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        serve()
