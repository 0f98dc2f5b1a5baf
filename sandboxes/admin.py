"""The site's private hosts in Django admin."""

from django.contrib import admin

from sandboxes.models import PrivateHost

admin.site.register(PrivateHost, ordering=["host"], search_fields=["host"])
