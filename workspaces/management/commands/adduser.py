"""`manage.py adduser`: creates or updates a person."""

import secrets
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from workspaces.people import add_person, join_some_workspace, join_workspace
from workspaces.tokens import issue_token


class Command(BaseCommand):
    help = "Create or update a person and add them to a workspace."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("email")
        add("--name", default="")
        add("--password", default="", help="if left out, a new person gets one that is printed")
        add("--admin", action="store_true", help="make them a site admin")
        add("--workspace", help="made if need be; by default the oldest")
        add("--token", action="store_true", help="print a new API token as the last line")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            self._add(**options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None

    @transaction.atomic
    def _add(self, *, email: str, name: str, password: str, admin: bool, **options: Any) -> None:
        if password:
            validate_password(password)
        user = add_person(email=email, name=name, password=password, site_admin=admin)
        if options["workspace"]:
            join_workspace(user=user, name=options["workspace"])
        join_some_workspace(user)
        names = user.memberships.values_list("workspace__name", flat=True)
        self.stdout.write(f"{user.email} is in {', '.join(names)}.")
        if not user.has_usable_password():
            password = secrets.token_urlsafe(12)
            add_person(email=email, password=password)
            self.stdout.write(f"Password: {password}")
        if options["token"]:
            self.stdout.write(issue_token(user=user, name="Made by adduser"))
