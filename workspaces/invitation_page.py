"""The page that an invitation's link opens. Only submitting it uses the link up."""

from allauth.account.adapter import get_adapter
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from core.errors import RefusalError
from workspaces import invitations
from workspaces.models import User
from workspaces.signin import NewPasswordField


class NewcomerForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=100)
    password = NewPasswordField()


@never_cache
def invitation_page(request: HttpRequest, code: str) -> HttpResponse:
    context: dict[str, object] = {}
    try:
        context["invitation"] = invitation = invitations.find_invitation(code)
        home = redirect(f"/w/{invitation.workspace_id}")
        if isinstance(request.user, User):
            if request.method == "POST":
                invitations.accept_invitation(code=code, user=request.user)
                return home
        elif not invitations.has_account(invitation):
            context["form"] = form = NewcomerForm(request.POST or None)
            if form.is_valid():
                _, user = invitations.accept_as_newcomer(code=code, **form.cleaned_data)
                get_adapter().login(request, user)
                return home
    except RefusalError as refusal:
        context = {"invitation": invitation} if refusal.status != 404 else {}
        return render(request, "invitation.html", context, status=refusal.status)
    return render(request, "invitation.html", context)
