"""The REST routes for artifacts, and for other downloads."""

from django.urls import path

from artifacts.logs import TaskLogView
from artifacts.views import ArtifactView, DownloadView, LibraryView, PreviewView

ONE = "conversations/<uuid:pk>/artifacts/<int:number>/"

urlpatterns = [
    path("artifacts/", LibraryView.as_view()),
    path(ONE, ArtifactView.as_view()),
    path(f"{ONE}preview/", PreviewView.as_view()),
    path(f"{ONE}download/", DownloadView.as_view()),
    path("conversations/<uuid:pk>/tasks/<int:number>/log/", TaskLogView.as_view()),
]
