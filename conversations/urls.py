"""The REST routes for conversations, runs and cards."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from conversations.api import marks
from conversations.api.background import CallOutputView, StopAllView, TaskViewSet
from conversations.api.board import BoardView
from conversations.api.conversations import ConversationViewSet
from conversations.api.desktop import ControlView, DesktopView
from conversations.api.runs import CardViewSet, RunViewSet
from conversations.api.sandbox import ProjectRestartView, SandboxView
from conversations.api.sidebar import SidebarView
from conversations.api.subagents import SubagentViewSet
from conversations.api.turns import DiffView, UndoView
from conversations.api.up_next import UpNextViewSet
from conversations.checkouts.views import CheckoutView, SyncView
from conversations.previews.views import PortsView, PreviewView

router = SimpleRouter(use_regex_path=False)
router.register("conversations", ConversationViewSet)
router.register("conversations/<uuid:pk>/queue", UpNextViewSet, basename="queue")
router.register("conversations/<uuid:pk>/tasks", TaskViewSet)
router.register("conversations/<uuid:pk>/subagents", SubagentViewSet)
router.register("bookmarks", marks.BookmarkViewSet)
router.register("runs", RunViewSet)
router.register("cards", CardViewSet)

urlpatterns = [
    *router.urls,
    path("sidebar/", SidebarView.as_view()),
    path("board/", BoardView.as_view()),
    path("marks/", marks.MarksView.as_view()),
    path("conversations/<uuid:pk>/pin/", marks.PinView.as_view()),
    path("conversations/<uuid:pk>/unread/", marks.UnreadView.as_view()),
    path("conversations/<uuid:pk>/turns/<int:number>/bookmark/", marks.BookmarkView.as_view()),
    path("projects/<uuid:pk>/pin/", marks.ProjectPinView.as_view()),
    path("conversations/<uuid:pk>/checkout/", CheckoutView.as_view()),
    path("conversations/<uuid:pk>/sync/", SyncView.as_view()),
    path("conversations/<uuid:pk>/ports/", PortsView.as_view()),
    path("conversations/<uuid:pk>/previews/", PreviewView.as_view()),
    path("conversations/<uuid:pk>/desktop/", DesktopView.as_view()),
    path("conversations/<uuid:pk>/desktop/control/", ControlView.as_view()),
    path("sandbox/", SandboxView.as_view()),
    path("projects/<uuid:pk>/sandbox/restart/", ProjectRestartView.as_view()),
    path("conversations/<uuid:pk>/turns/<int:number>/diff/", DiffView.as_view()),
    path("conversations/<uuid:pk>/turns/<int:number>/undo/", UndoView.as_view()),
    path("conversations/<uuid:pk>/calls/<int:number>/output/", CallOutputView.as_view()),
    path("conversations/<uuid:pk>/stop-all/", StopAllView.as_view()),
]
