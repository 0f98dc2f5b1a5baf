"""The services that a site admin has set up for searching and for images."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from core.encryption import EncryptedTextField

PRICE = [MinValueValidator(0), MaxValueValidator(1_000_000)]


class Service(models.Model):
    class Purpose(models.TextChoices):
        SEARCH = "search", "Web search"
        IMAGES = "images", "Image generation"

    class Api(models.TextChoices):
        SEARXNG = "searxng", "SearXNG"
        TAVILY = "tavily"
        OPENAI = "openai", "OpenAI"

    purpose = models.CharField(primary_key=True, choices=Purpose)
    api = models.CharField(choices=Api)
    base_url = models.CharField("address", max_length=500)
    api_key = EncryptedTextField("API key", blank=True)
    enabled = models.BooleanField(default=True)
    reads_pages = models.BooleanField(default=True, help_text="The agent may also open pages.")
    model = models.CharField(max_length=200, blank=True)
    input_price = models.FloatField(null=True, blank=True, validators=PRICE)
    output_price = models.FloatField(null=True, blank=True, validators=PRICE)

    def __str__(self) -> str:
        return self.get_purpose_display()
