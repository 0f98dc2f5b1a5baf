"""Every address that Django answers."""

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from agents.connectors.views import signed_in
from agents.traces.views import to_trace
from artifacts.signed import signed_file
from core.api import no_such_endpoint
from cubeplex.health import healthz
from cubeplex.shell import shared, shell
from cubeplex.views import AsideView, ForkView
from workspaces.invitation_page import invitation_page
from workspaces.signin import ask_an_admin
from workspaces.welcome import welcome

admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

api: list[URLPattern | URLResolver] = [
    path("", include("agents.web.views")),
    path("", include("agents.memories.views")),
    path("", include("agents.skills.views")),
    path("", include("agents.connectors.views")),
    path("", include("artifacts.upload_views")),
    path("", include("artifacts.urls")),
    path("", include("automations.hooks.views")),
    path("", include("automations.github.views")),
    path("", include("automations.schedules.views")),
    path("", include("conversations.shares.views")),
    path("", include("conversations.urls")),
    path("", include("cubeplex.tidying.views")),
    path("", include("cubeplex.member_views")),
    path("", include("cubeplex.service_views")),
    path("", include("providers.urls")),
    path("", include("sandboxes.network.urls")),
    path("", include("workspaces.audit_views")),
    path("", include("transfer.views")),
    path("", include("workspaces.urls")),
    path("conversations/<uuid:pk>/fork/", ForkView.as_view()),
    path("conversations/<uuid:pk>/queue/<uuid:message_id>/aside/", AsideView.as_view()),
    path("", include("artifacts.files.views")),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view()),
]
urlpatterns = [
    path("api/v1/", include(api)),
    re_path(r"^api/", no_such_endpoint),
    re_path(r"^(?:v1/|chat/completions$)", no_such_endpoint),  # Where OpenAI clients stray.
    re_path(
        r"^(?:[wcp]/[^/]+/?|(?:tasks|library|automations|bookmarks)/[^/]+/?|settings(?:/.*)?)?$",
        shell,
    ),
    re_path(r"^accounts/(?:email|confirm-email|password/reset)/", ask_an_admin),
    path("accounts/password/change/", RedirectView.as_view(url="/settings/profile")),
    path("accounts/", include("allauth.urls")),
    path("admin/trace/<uuid:object_id>/", to_trace),
    path("admin/", admin.site.urls),
    path("invitation/<code>/", invitation_page, name="invitation"),
    re_path(r"^artifacts/(?P<token>[^/]+)/(?P<path>.*)$", signed_file),
    path("connectors/<uuid:pk>/signed-in/", signed_in, name="connector_signed_in"),
    path("healthz", healthz),
    path("s/<uuid:pk>", shared),
    path("welcome/<code>/", welcome, name="welcome"),
]
