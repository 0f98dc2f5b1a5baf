"""Serves the page that the web app runs in."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


@login_required
def shell(request: HttpRequest) -> HttpResponse:
    return render(request, "shell.html")
