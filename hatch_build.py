"""Builds the web app before the wheel that carries it."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildWebApp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        script = Path(self.root, "bin", "build-web")
        subprocess.run([script], env=os.environ | {"PYTHON": sys.executable}, check=True)
