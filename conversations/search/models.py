"""The rows of the search index."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from conversations.search.fields import TokensField


class SearchBlock(models.Model):
    """The tokens of a title, of a few consecutive texts, or of part of a long one."""

    conversation = models.ForeignKey(
        "Conversation", models.CASCADE, related_name="+", db_index=False
    )
    first = models.PositiveIntegerField(help_text="The number of its first entry; 0 for the title.")
    entries = ArrayField(models.PositiveIntegerField())
    tokens = TokensField()

    class Meta:
        indexes = [
            models.Index(name="blocks_in_order", fields=["conversation", "first"]),
            # Every search reads the whole pending list, so it is kept to 256 kB.
            GinIndex(name="blocks_by_token", fields=["tokens"], gin_pending_list_limit=256),
        ]

    def __str__(self) -> str:
        return f"{self.conversation_id} from {self.first}"
