"""Calls the named function of `rows` with JSON arguments from stdin, and prints its result."""

import json
import os
import sys

import django


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cubeplex.settings")
    django.setup()
    from benchmarks.seed import rows  # Models cannot be imported before the set-up.

    print(json.dumps(getattr(rows, sys.argv[1])(**json.load(sys.stdin))))


if __name__ == "__main__":
    main()
