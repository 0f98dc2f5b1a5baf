"""`manage.py welcome`: prints the link that makes the first admin."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from core import home
from workspaces.welcome import welcome_path


class Command(BaseCommand):
    help = "Print the one-time link that makes the first admin, unless there is an admin."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if path := welcome_path():
            host = "127.0.0.1" if home.HOST == "0.0.0.0" else home.HOST
            address = settings.PUBLIC_URL or f"http://{host}:{home.PORT}"
            self.stdout.write(f"Open this link to make the first admin:\n\n  {address}{path}\n")
