"""What `manage.py up` is made of. Nothing that stays resident here imports Django."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
