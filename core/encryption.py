"""A model field whose value is encrypted at rest."""

import base64
import hashlib
import logging
from functools import cache
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.db import models

from core import home

logger = logging.getLogger(__name__)


@cache
def _cipher() -> Fernet:
    key = hashlib.sha256(home.secret("encryption").encode()).digest()
    return Fernet(base64.urlsafe_b64encode(key))


class EncryptedTextField(models.TextField[str, str]):
    def get_prep_value(self, value: Any) -> Any:
        return value and _cipher().encrypt(value.encode()).decode()

    def from_db_value(self, value: str, *_: Any) -> str:
        try:
            return value and _cipher().decrypt(value).decode()
        except InvalidToken:  # Raising would also break the pages where it can be entered again.
            logger.warning(
                "A saved %s was encrypted with another secret than the one in %s. "
                "Restore that, or enter it again.",
                self.verbose_name,
                home.HOME / "secrets" / "encryption",
            )
            return ""
