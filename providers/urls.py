"""This app's part of /api/v1/."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from providers.api.choices import ModelChoiceViewSet
from providers.api.local import LocalModelViewSet
from providers.api.models import SiteModelViewSet
from providers.api.providers import PresetViewSet, ProviderViewSet

router = SimpleRouter()
router.register("models", ModelChoiceViewSet, "model")
router.register("site/presets", PresetViewSet, "preset")
router.register("site/providers", ProviderViewSet, "provider")
router.register("site/models", SiteModelViewSet, "site-model")

urlpatterns = [
    *router.urls,
    path(
        "site/local-model/",
        LocalModelViewSet.as_view({"get": "retrieve", "post": "create", "delete": "destroy"}),
    ),
    path("site/local-model/stop/", LocalModelViewSet.as_view({"post": "stop"})),
]
