"""Django finds this app's models from here."""

from automations.hooks import models as hooks  # noqa: F401
