"""`manage.py welcome`: prints the link that makes the first admin."""

from typing import Any

from django.core.management import BaseCommand

from core import home
from workspaces.welcome import welcome_path


class Command(BaseCommand):
    help = "Print the one-time link that makes the first admin, unless there is an admin."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if path := welcome_path():
            self.stdout.write(f"Open this link to make the first admin:\n\n  {home.URL}{path}\n")
