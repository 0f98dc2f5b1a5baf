"""Providers, the models that they serve, and the ledger of what was used."""

from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from core.encryption import EncryptedTextField

MIN_WINDOW, MAX_WINDOW = 512, 100_000_000


class Effort(models.TextChoices):
    OFF = "off"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    MAX = "max"


class Level(models.TextChoices):
    """How hard a subagent's job is."""

    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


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
    return models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(1_000_000)],
        help_text="US dollars a million tokens. Empty means the published price, if one is known.",
    )


class Model(models.Model):
    """What a person picks. Its routes say which providers serve it."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    name = models.CharField(max_length=200, unique=True)
    label = models.CharField(max_length=200)
    window = models.PositiveIntegerField(
        validators=[MinValueValidator(MIN_WINDOW), MaxValueValidator(MAX_WINDOW)],
        help_text="Tokens that the model can hold.",
    )
    default = models.BooleanField(default=False)
    reads_images = models.BooleanField(default=False)
    reads_pdfs = models.BooleanField(
        "reads PDFs", default=False, help_text="Or it gets their text."
    )
    levels = ArrayField(
        models.CharField(choices=Level),
        default=list,
        blank=True,
        help_text="Subagents that are asked for by these levels may run on it.",
    )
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


class LocalModel(models.Model):
    """The model that this server runs itself, on llama.cpp. There is at most one."""

    class Status(models.TextChoices):
        INSTALLING = "installing"
        DOWNLOADING = "downloading"
        LOADING = "loading"
        READY = "ready"
        STOPPED = "stopped"
        FAILED = "failed"

    UNDER_WAY = (Status.INSTALLING, Status.DOWNLOADING, Status.LOADING)

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    repo = models.CharField(max_length=200, blank=True, help_text="On the model hub.")
    file = models.CharField(max_length=1000, help_text="In the repo, or else a path on the server.")
    status = models.CharField(choices=Status)
    done_bytes = models.PositiveBigIntegerField(default=0)
    total_bytes = models.PositiveBigIntegerField(default=0)
    error = models.TextField(blank=True)
    provider = models.OneToOneField(Provider, models.SET_NULL, null=True, related_name="local")
    # A set-up writes only while the row bears its attempt, and renews the lease as it goes.
    attempt = models.UUIDField(default=uuid4)
    leased_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(name="one_local_model", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return self.file


class Usage(models.Model):
    """One model call. It names things by value, so that it outlives them."""

    class Purpose(models.TextChoices):
        REPLY = "reply"
        SUMMARY = "summary"
        TITLE = "title"
        IMAGE = "image"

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
        indexes = [
            models.Index(name="usage_by_time", fields=["created_at"]),
            models.Index(name="usage_by_person", fields=["person_id", "created_at"]),
            models.Index(name="usage_by_workspace", fields=["workspace_id", "created_at"]),
            models.Index(name="usage_by_model", fields=["model", "created_at"]),
            models.Index(name="usage_by_provider", fields=["provider", "created_at"]),
            models.Index(
                name="side_calls",
                fields=["purpose", "created_at"],
                condition=~models.Q(purpose="reply"),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.model}: {self.input} in, {self.output} out"
