"""The one-time link that makes the first site admin."""

from datetime import timedelta

from allauth.account.adapter import get_adapter
from django import forms
from django.core import signing
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from workspaces.models import User
from workspaces.people import add_person, hash_password, join_workspace
from workspaces.signin import NewPasswordField

LIFETIME = timedelta(days=1)


class WelcomeForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=100)
    email = forms.EmailField(max_length=254)
    password = NewPasswordField()
    workspace = forms.CharField(label="Company or team", max_length=100)


def welcome_path() -> str | None:
    """Return the link's path, or None once there is a site admin."""
    if _has_admin():
        return None
    return reverse("welcome", args=[signing.dumps("first admin", salt=__name__)])


def welcome(request: HttpRequest, code: str) -> HttpResponse:
    if _has_admin() or not _is_genuine(code):
        return render(request, "welcome.html", {"form": None}, status=404)
    form = WelcomeForm(request.POST or None)
    if not form.is_valid():
        return render(request, "welcome.html", {"form": form})
    fields = form.cleaned_data
    workspace, hashed = fields.pop("workspace"), hash_password(fields.pop("password"))
    with transaction.atomic():
        with connection.cursor() as cursor:  # Of two who submit at once, one must lose.
            cursor.execute(f"LOCK TABLE {User._meta.db_table} IN EXCLUSIVE MODE")
        if _has_admin():
            return redirect(request.path)
        user = add_person(**fields, hashed=hashed, site_admin=True)
        join_workspace(user=user, name=workspace, by=user)
    get_adapter().login(request, user)
    return redirect("/")


def _has_admin() -> bool:
    return User.objects.filter(site_admin=True).exists()


def _is_genuine(code: str) -> bool:
    try:
        signing.loads(code, salt=__name__, max_age=LIFETIME)
    except signing.BadSignature:
        return False
    return True
