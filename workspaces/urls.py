"""The REST routes for people and workspaces."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from workspaces.invitation_views import AcceptView, InvitationViewSet
from workspaces.me_views import MeView, PasswordView
from workspaces.project_views import FolderViewSet
from workspaces.token_views import TokenViewSet
from workspaces.views import SitePolicyView, WorkspaceViewSet

INVITATIONS = "workspaces/<uuid:workspace_id>/invitations/"

router = SimpleRouter()
router.register("folders", FolderViewSet)
router.register("tokens", TokenViewSet)
router.register("workspaces", WorkspaceViewSet)

urlpatterns = [
    path("me/", MeView.as_view()),
    path("me/password/", PasswordView.as_view()),
    path(INVITATIONS, InvitationViewSet.as_view({"get": "list", "post": "create"})),
    path(f"{INVITATIONS}<uuid:pk>/", InvitationViewSet.as_view({"delete": "destroy"})),
    path("invitations/accept/", AcceptView.as_view()),
    path("site/policy/", SitePolicyView.as_view()),
    *router.urls,
]
