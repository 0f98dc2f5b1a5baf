"""Adds a model from the command line."""

import os
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from core.errors import RefusalError
from providers import actions
from providers.models import MAX_WINDOW, MIN_WINDOW, Provider
from providers.presets import preset_of


class Command(BaseCommand):
    help = "Adds or updates a model. The same NAME at another address becomes a fallback."
    requires_system_checks = []  # They load every view, which this command has no use for.

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="The provider's id for the model.")
        parser.add_argument("--kind", required=True, choices=Provider.Kind.values)
        parser.add_argument("--base-url", metavar="URL", default="", help="The provider's address.")
        parser.add_argument("--api-key-env", metavar="VAR", help="The variable that holds the key.")
        parser.add_argument("--window", metavar="N", type=int, help="Tokens that it can hold.")
        parser.add_argument("--default", action="store_true", help="Make it the default model.")

    def handle(self, *_: Any, **options: Any) -> None:
        name, window = options["name"].strip(), options["window"]
        if not 0 < len(name) <= 200:
            raise CommandError("NAME must have from 1 to 200 characters.")
        if window is not None and not MIN_WINDOW <= window <= MAX_WINDOW:
            raise CommandError(f"--window must be from {MIN_WINDOW} to {MAX_WINDOW} tokens.")
        if options["kind"] == Provider.Kind.COMPATIBLE and not options["base_url"]:
            raise CommandError("Give --base-url, such as http://localhost:11434/v1.")
        key = _key(options["api_key_env"])
        try:
            provider = actions.provider_at(
                kind=options["kind"], base_url=options["base_url"], api_key=key
            )
        except RefusalError as refusal:
            raise CommandError(refusal.message) from None
        model = actions.add_model(
            provider=provider, name=name, window=window, default=options["default"]
        )

        served = ", then ".join(route.provider.name for route in model.routes.all())
        default = " It is the default." if model.default else ""
        self.stdout.write(
            f"{name} holds {model.window:,} tokens and is served by {served}.{default}"
        )
        preset = preset_of(provider)
        if preset.hosted and provider.base_url == preset.base_url and not provider.api_key:
            self.stderr.write(f"{provider} has no key yet. Give one with --api-key-env.")


def _key(variable: str | None) -> str | None:
    if variable is not None and not os.environ.get(variable):
        # The name is not repeated: it is the key itself when somebody wrote $VAR for VAR.
        raise CommandError("--api-key-env must name an environment variable that is set.")
    return variable and os.environ[variable]
