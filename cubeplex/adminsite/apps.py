"""Puts our own site in place of Django admin's."""

from django.contrib.admin import apps, site


class AdminConfig(apps.AdminConfig):
    default_site = "cubeplex.adminsite.site.AdminSite"

    def ready(self) -> None:
        super().ready()
        from allauth.account.models import EmailAddress

        from cubeplex.adminsite import audit_log, people, shares, tokens  # noqa: F401

        site.unregister(EmailAddress)  # A person's one address is on their own page.
