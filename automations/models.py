"""Django finds this app's models from here."""

from automations.hooks import models as hooks  # noqa: F401
from automations.openai import models as openai  # noqa: F401
from automations.schedules import models as schedules  # noqa: F401
