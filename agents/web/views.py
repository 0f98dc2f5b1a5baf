"""REST for the site's search and image services."""

from typing import Any

from asgiref.sync import async_to_sync
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from agents.web import images, search, services
from agents.web.fetching import trouble
from agents.web.models import Service
from core.api import parse
from workspaces.access import IsSiteAdmin, person

PRICE = "US dollars a million tokens. Null means the published price, if one is known."


class ServiceSerializer(serializers.Serializer[Service]):
    base_url = serializers.CharField(
        max_length=500, allow_blank=True, default="", help_text="Empty means the hosted service's."
    )
    api_key = serializers.CharField(
        max_length=1000,
        allow_blank=True,
        required=False,
        write_only=True,
        help_text="Leave it out to keep the saved key.",
    )
    has_key = serializers.SerializerMethodField()
    enabled = serializers.BooleanField(default=True)

    def get_has_key(self, service: Service) -> bool:
        return bool(service.api_key)


class SearchServiceSerializer(ServiceSerializer):
    api = serializers.ChoiceField([Service.Api.SEARXNG.value, Service.Api.TAVILY.value])
    reads_pages = serializers.BooleanField(default=True)


class ImageServiceSerializer(ServiceSerializer):
    model = serializers.CharField(max_length=200, default=images.DEFAULT_MODEL)
    input_price = serializers.FloatField(
        min_value=0, max_value=1_000_000, allow_null=True, default=None, help_text=PRICE
    )
    output_price = serializers.FloatField(
        min_value=0, max_value=1_000_000, allow_null=True, default=None, help_text=PRICE
    )


class ServicesSerializer(serializers.Serializer[Any]):
    search = SearchServiceSerializer(allow_null=True)
    images = ImageServiceSerializer(allow_null=True)


class ServiceTestSerializer(serializers.Serializer[Any]):
    message = serializers.CharField()


class ServicesView(APIView):
    permission_classes = [IsSiteAdmin]

    @extend_schema(responses=ServicesSerializer)
    def get(self, request: Request) -> Response:
        """The services for web search and for images. One that is not set up is null."""
        found = dict.fromkeys(Service.Purpose.values) | Service.objects.in_bulk()
        return Response(ServicesSerializer(found).data)


class ServiceView(APIView):
    permission_classes = [IsSiteAdmin]
    purpose: Service.Purpose
    serializer_class: type[ServiceSerializer]

    def put(self, request: Request) -> Response:
        """Set the service up, or replace its settings."""
        fields = parse(self.serializer_class, request.data)
        service = services.set_up(self.purpose, by=person(request), **fields)
        return Response(self.serializer_class(service).data)

    def delete(self, request: Request) -> Response:
        """Forget the service and its key."""
        services.remove(self.purpose, by=person(request))
        return Response(status=204)


class SearchServiceView(ServiceView):
    purpose, serializer_class = Service.Purpose.SEARCH, SearchServiceSerializer


class ImageServiceView(ServiceView):
    purpose, serializer_class = Service.Purpose.IMAGES, ImageServiceSerializer


described_as_test = extend_schema_view(
    post=extend_schema(request=None, responses=ServiceTestSerializer)
)


@described_as_test
class SearchTestView(APIView):
    permission_classes = [IsSiteAdmin]

    def post(self, request: Request) -> Response:
        """Make one search. If it fails, the answer is a 424 with the cause."""
        access = services.access(Service.Purpose.SEARCH, even_off=True)
        name = access.service.get_api_display()
        if not (hits := async_to_sync(search.search)(access, "weather")):
            raise trouble(f"{name} answered, but found nothing for “weather”.")
        return Response({"message": f"{name} works. Results for “weather”: {len(hits)}."})


@described_as_test
class ImageTestView(APIView):
    permission_classes = [IsSiteAdmin]

    def post(self, request: Request) -> Response:
        """Make one image of low quality, which the service bills. A failure is a 424."""
        access = services.access(Service.Purpose.IMAGES, even_off=True)
        picture = async_to_sync(images.generate)(access, "A blue cube.", "square", quality="low")
        cost = picture.tokens["cost"]
        price = ". Its cost is unknown: enter prices." if cost is None else f", for ${cost:.4f}."
        return Response({"message": f"{access.service.model} made an image{price}"})


urlpatterns = [
    path("site/services/", ServicesView.as_view()),
    path("site/services/search/", SearchServiceView.as_view()),
    path("site/services/search/test/", SearchTestView.as_view()),
    path("site/services/images/", ImageServiceView.as_view()),
    path("site/services/images/test/", ImageTestView.as_view()),
]
