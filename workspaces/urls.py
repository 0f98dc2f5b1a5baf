"""The REST routes for people and workspaces."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from workspaces.project_views import FolderViewSet
from workspaces.views import MeView, WorkspaceViewSet

router = SimpleRouter()
router.register("folders", FolderViewSet)
router.register("workspaces", WorkspaceViewSet)

urlpatterns = [path("me/", MeView.as_view()), *router.urls]
