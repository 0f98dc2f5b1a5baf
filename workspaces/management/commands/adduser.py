"""`manage.py adduser`: creates or updates a person."""

import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from workspaces.models import Scope, User
from workspaces.people import add_person, hash_password, join_some_workspace, join_workspace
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

    def _add(self, *, email: str, name: str, password: str, admin: bool, **options: Any) -> None:
        known = User.objects.filter(email=email.strip().lower()).first()
        needs_one = not password and not (known and known.has_usable_password())
        password = secrets.token_urlsafe(12) if needs_one else password
        hashed = password and hash_password(password)
        with transaction.atomic():
            user = add_person(email=email, name=name, hashed=hashed, site_admin=admin)
            if options["workspace"]:
                join_workspace(user=user, name=options["workspace"])
            join_some_workspace(user)
        names = user.memberships.values_list("workspace__name", flat=True)
        self.stdout.write(f"{user.email} is in {', '.join(names)}.")
        if needs_one:
            self.stdout.write(f"Password: {password}")
        if options["token"]:
            _, secret = issue_token(user=user, name="Made by adduser", scopes=[Scope.ALL])
            self.stdout.write(secret)
