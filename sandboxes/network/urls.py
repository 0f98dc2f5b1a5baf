"""The REST routes for the lists that say where sandboxes may connect."""

from django.urls import path

from sandboxes.network.views import AllowedHostViewSet, NetworkPresetViewSet, PrivateHostViewSet

HOSTS = "workspaces/<uuid:workspace_id>/allowed-hosts/"
PRESETS = "workspaces/<uuid:workspace_id>/network-presets/"

urlpatterns = [
    path(HOSTS, AllowedHostViewSet.as_view({"get": "list", "post": "create"})),
    path(f"{HOSTS}<uuid:pk>/", AllowedHostViewSet.as_view({"delete": "destroy"})),
    path(PRESETS, NetworkPresetViewSet.as_view({"get": "list"})),
    path(f"{PRESETS}<slug:preset>/", NetworkPresetViewSet.as_view({"patch": "partial_update"})),
    path("site/private-hosts/", PrivateHostViewSet.as_view({"get": "list", "post": "create"})),
    path("site/private-hosts/<uuid:pk>/", PrivateHostViewSet.as_view({"delete": "destroy"})),
]
