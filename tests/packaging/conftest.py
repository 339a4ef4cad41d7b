import shutil
import subprocess

import pytest

from tools.paths import ROOT


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the working tree, without build output or installed packages."""
    directory = tmp_path_factory.mktemp("checkout")
    list_command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(list_command, cwd=ROOT, encoding="utf-8").split("\0"):
        if (ROOT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, directory / name)
    return directory
