"""A model field whose value is encrypted at rest."""

import base64
import hashlib
from functools import cache
from typing import Any

from cryptography.fernet import Fernet
from django.db import models

from core import home


@cache
def _cipher() -> Fernet:
    key = hashlib.sha256(home.secret("encryption").encode()).digest()
    return Fernet(base64.urlsafe_b64encode(key))


class EncryptedTextField(models.TextField[str, str]):
    def get_prep_value(self, value: Any) -> Any:
        return value and _cipher().encrypt(value.encode()).decode()

    def from_db_value(self, value: str, *_: Any) -> str:
        return value and _cipher().decrypt(value).decode()
