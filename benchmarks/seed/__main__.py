"""Calls the named seeding function with JSON arguments from stdin, and prints its result."""

import json
import os
import sys

import django


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cubeplex.settings")
    django.setup()
    from benchmarks.seed import copies, rows  # Models cannot be imported before the set-up.

    action = getattr(rows, sys.argv[1], None) or getattr(copies, sys.argv[1])
    print(json.dumps(action(**json.load(sys.stdin))))


if __name__ == "__main__":
    main()
