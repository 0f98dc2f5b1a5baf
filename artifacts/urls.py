"""The REST routes for artifacts."""

from django.urls import path

from artifacts.views import ArtifactView, DownloadView, LibraryView, PreviewView

ONE = "conversations/<uuid:pk>/artifacts/<int:number>/"

urlpatterns = [
    path("artifacts/", LibraryView.as_view()),
    path(ONE, ArtifactView.as_view()),
    path(f"{ONE}preview/", PreviewView.as_view()),
    path(f"{ONE}download/", DownloadView.as_view()),
]
