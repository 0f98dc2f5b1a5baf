"""Connects this layer to what happens in those below it."""

from django.apps import AppConfig


class AutomationsConfig(AppConfig):
    name = "automations"

    def ready(self) -> None:
        from automations.hooks import outbox
        from conversations import milestones

        milestones.LISTENERS.append(outbox.store)
