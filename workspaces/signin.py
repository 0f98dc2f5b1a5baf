"""Our choices within django-allauth."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from workspaces.audit import record
from workspaces.models import AuditAction, User


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(self, *args: object, **kwargs: object) -> None:
        """Say nothing: "You have signed in" would only surface later, on an unrelated page."""

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        record(AuditAction.SIGNED_IN, by=user, target=user, address=self.get_client_ip(request))

    def authentication_failed(self, request: HttpRequest, **credentials: str) -> None:
        known = User.objects.filter(email=credentials.get("email", "").lower()).first()
        self._record_failure(request, known, "wrong password" if known else "no such account")

    def respond_user_inactive(self, request: HttpRequest, user: User) -> Any:
        self._record_failure(request, user, "account switched off")
        return super().respond_user_inactive(request, user)

    def _record_failure(self, request: HttpRequest, user: User | None, reason: str) -> None:
        """What was typed for an unknown account is left out, since it may be a password."""
        details = {"reason": reason, "address": self.get_client_ip(request)}
        email = user.email if user else ""
        record(AuditAction.SIGN_IN_FAILED, by=None, target=user, email=email, **details)


class NewPasswordField(forms.CharField):
    def __init__(self) -> None:
        widget = forms.PasswordInput(attrs={"autocomplete": "new-password"})
        super().__init__(strip=False, validators=[validate_password], widget=widget)


def ask_an_admin(request: HttpRequest) -> HttpResponse:
    """Stand in for allauth's pages that rely on mail, of which we send none.

    Unverified, anybody could take a colleague's address, and with it what `adduser` later grants.
    """
    return render(request, "account/ask_an_admin.html", status=403)
