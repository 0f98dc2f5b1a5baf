"""The entry point behind `manage.py` and `cubeplex`."""

import os
import sys

from core import daemons, home
from core.errors import RefusalError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cubeplex.settings")
    try:
        if sys.argv[1:] == ["up"]:
            # The launcher stays resident, so it goes around Django and saves its memory.
            from cubeplex.launcher.up import up

            up()
        elif sys.argv[1:2] == ["ask"]:
            from cubeplex.ask import command

            sys.exit(command.main(sys.argv[2:]))
        else:
            _run_django_command()
    except RefusalError as refusal:
        sys.exit(refusal.message)


def _run_django_command() -> None:
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    try:
        execute_from_command_line(sys.argv)
    except OperationalError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(_explain_outage(error))


def _explain_outage(error: Exception) -> str:
    if home.PRIVATE_POSTGRES and not daemons.launcher_is_running():
        return f"CubePlex is not running in {home.HOME}; start it with `bin/start`, then try again."
    cause = str(error).partition("\n")[0]
    advice = "try again in a moment" if home.PRIVATE_POSTGRES else "check DATABASE_URL"
    return f"The database failed ({cause}); {advice}."


if __name__ == "__main__":
    main()
