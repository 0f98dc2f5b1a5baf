"""The REST routes for people and workspaces."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from workspaces.views import MeView, WorkspaceViewSet

router = SimpleRouter()
router.register("workspaces", WorkspaceViewSet)

urlpatterns = [path("me/", MeView.as_view()), *router.urls]
