"""Finds a cookie's session and person, as every request does, with queries compiled once."""

from datetime import datetime
from typing import Any
from uuid import UUID

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from core.prepared import prepared
from workspaces.models import User


class SessionStore(db.SessionStore):
    def load(self) -> Any:
        stored = _session_data(self.session_key or "", timezone.now())
        return self.decode(stored[0]) if stored else super().load()


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: UUID) -> User | None:
        return next(filter(self.user_can_authenticate, _people(user_id)), None)


@prepared
def _session_data(key: str, now: datetime) -> QuerySet[Session, str]:
    live = Session.objects.filter(session_key=key, expire_date__gt=now)
    return live.values_list("session_data", flat=True)


@prepared
def _people(user_id: UUID) -> QuerySet[User]:
    return User.objects.filter(pk=user_id)
