"""The product's settings in a fresh temporary home, so that test runs share nothing.

Pytest loads this module first, with `-p`: `core.home` reads the environment once, on import.
"""

import atexit
import os
import shutil
import tempfile

os.environ["CUBEPLEX_HOME"] = tempfile.mkdtemp(prefix="cubeplex-test-")
for _name in ("DATABASE_URL", "REDIS_URL", "CUBEPLEX_URL", "CUBEPLEX_HOST", "CUBEPLEX_PORT"):
    os.environ.pop(_name, None)
os.environ["CUBEPLEX_RATE_LIMIT"] = "1000000"  # Tests poll as fast as the machine allows.

from core import home  # noqa: E402
from cubeplex.settings import *  # noqa: E402, F403

home.create()
for _folder in (home.HOME, home.SOCKETS):
    atexit.register(shutil.rmtree, _folder, ignore_errors=True)

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Otherwise each test client lists every static file as it starts.
