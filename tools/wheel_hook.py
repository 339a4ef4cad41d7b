"""The Hatch build hook that adds the built site to the wheel."""

import os
import subprocess
import sys
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # An editable install serves dist/.
            return
        self.site = tempfile.TemporaryDirectory()
        # pip isolates its builds through PYTHONPATH, which would hide the packages of build.py's environment.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        command = [sys.executable, "build.py", "--out", self.site.name]
        subprocess.run(command, cwd=self.root, env=environment, check=True)
        build_data["force_include"][self.site.name] = "knncore/site"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self.site.cleanup()
