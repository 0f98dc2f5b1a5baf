"""Puts our own site in place of Django admin's."""

from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "cubeplex.adminsite.site.AdminSite"

    def ready(self) -> None:
        super().ready()
        from cubeplex.adminsite import audit_log, shares  # noqa: F401
