"""Providers, the models that they serve, and the ledger of what was used."""

from uuid import uuid4

from django.db import models

from core.encryption import EncryptedTextField


class Effort(models.TextChoices):
    OFF = "off"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    MAX = "max"


class Provider(models.Model):
    class Kind(models.TextChoices):
        ANTHROPIC = "anthropic"
        OPENAI = "openai", "OpenAI"
        COMPATIBLE = "openai-compatible", "OpenAI-compatible"

    class Dialect(models.TextChoices):
        """Which OpenAI-compatible server it is; they differ on reasoning and limits."""

        OLLAMA = "ollama"
        VLLM = "vllm", "vLLM"
        LLAMACPP = "llamacpp", "llama.cpp"
        DEEPSEEK = "deepseek", "DeepSeek"
        KIMI = "kimi"
        GLM = "glm", "GLM"
        OPENROUTER = "openrouter", "OpenRouter"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    name = models.CharField(max_length=100)
    kind = models.CharField(choices=Kind)
    dialect = models.CharField(choices=Dialect, blank=True)
    base_url = models.CharField("address", max_length=500, blank=True)
    api_key = EncryptedTextField("API key", blank=True)
    enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


def _price() -> "models.FloatField[float | None, float | None]":
    return models.FloatField(null=True, blank=True, help_text="US dollars a million tokens.")


class Model(models.Model):
    """What a person picks. Its routes say which providers serve it."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    name = models.CharField(max_length=200, unique=True)
    label = models.CharField(max_length=200)
    window = models.PositiveIntegerField(help_text="Tokens that the model can hold.")
    default = models.BooleanField(default=False)
    input_price = _price()
    cached_price = _price()
    output_price = _price()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_default_model", fields=["default"], condition=models.Q(default=True)
            )
        ]

    def __str__(self) -> str:
        return self.label


class Route(models.Model):
    """One provider that serves a model. A run tries them in order."""

    model = models.ForeignKey(Model, models.CASCADE, related_name="routes")
    provider = models.ForeignKey(Provider, models.CASCADE, related_name="routes")
    name = models.CharField(max_length=200, help_text="The provider's id for the model.")
    order = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["order", "id"]
        constraints = [models.UniqueConstraint(name="route_once", fields=["model", "provider"])]

    def __str__(self) -> str:
        return f"{self.name} at {self.provider}"


class Usage(models.Model):
    """One model call. It names things by value, so that it outlives them."""

    class Purpose(models.TextChoices):
        REPLY = "reply"
        TITLE = "title"

    person_id = models.UUIDField()
    workspace_id = models.UUIDField()
    run_id = models.UUIDField(db_index=True)
    purpose = models.CharField(choices=Purpose)
    model = models.CharField()
    provider = models.CharField()
    input = models.PositiveIntegerField()
    cached = models.PositiveIntegerField()
    output = models.PositiveIntegerField()
    cost = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "usage"

    def __str__(self) -> str:
        return f"{self.model}: {self.input} in, {self.output} out"
