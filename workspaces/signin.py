"""Our choices within django-allauth."""

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return "/"

    def add_message(self, *args: object, **kwargs: object) -> None:
        """Say nothing: "You have signed in" would only surface later, on an unrelated page."""


def ask_an_admin(request: HttpRequest) -> HttpResponse:
    """Stand in for allauth's pages that rely on mail, of which we send none.

    Unverified, anybody could take a colleague's address, and with it what `adduser` later grants.
    """
    return render(request, "account/ask_an_admin.html", status=403)
