"""The admin site: every list on it is bounded, and every change is audited."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path

from cubeplex.adminsite.defaults import Defaults
from cubeplex.adminsite.finding import find
from cubeplex.adminsite.overview import overview


class AdminSite(admin.AdminSite):
    site_header = site_title = "CubePlex admin"
    index_title = "Overview"
    index_template = "admin/overview.html"

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Put `Defaults` under each page, so that none can forget them."""
        bases = (admin_class, Defaults) if admin_class else (Defaults,)
        combined = type(bases[0].__name__, bases, {"__module__": bases[0].__module__})
        super().register(model_or_iterable, combined, **options)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [path("find/", self.admin_view(find), name="find"), *super().get_urls()]

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        return super().index(request, overview())
