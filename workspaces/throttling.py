"""The rate limit of each token, each signed-in person and each anonymous address."""

from typing import Any

from django.conf import settings
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from core.rates import Meter

meter = Meter()


class RateLimit(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        # A token has its own allowance, so a runaway script does not lock its owner out.
        caller = getattr(request.auth, "pk", None) or request.user.pk
        limit = settings.RATE_LIMIT
        if wait := meter.count(str(caller or request.META.get("REMOTE_ADDR")), limit=limit):
            raise Throttled(wait, f"The limit is {limit:,} requests a minute.")
        return True
