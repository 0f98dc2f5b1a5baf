"""This app's part of /api/v1/."""

from django.urls import path

from providers.api.choices import ModelChoices

urlpatterns = [path("models/", ModelChoices.as_view())]
