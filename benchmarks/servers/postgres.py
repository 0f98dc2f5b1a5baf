"""Starts or stops a lone PostgreSQL in CUBEPLEX_HOME, set up just as CubePlex's own is.

It is a script because the launcher's code reads its home from the environment once, on import.
"""

import os
import sys

from core import home
from cubeplex.launcher import postgres


def main() -> None:
    match sys.argv[1]:
        case "url":
            print(home.DATABASE_URL)
        case "start":
            home.create()
            postgres.prepare()
            argv = postgres.command()
            os.execvp(argv[0], argv)  # No Python stays behind to count against the peer.
        case "stop":
            postgres.stop()


if __name__ == "__main__":
    main()
