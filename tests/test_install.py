"""The wheel works outside the checkout, and carries the catalogue without claiming the name `theorems`."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from verify import catalogue

pytestmark = pytest.mark.slow


def test_the_wheel_runs_the_bundled_catalogue(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", str(tmp_path)]
    subprocess.run(build, cwd=Path(__file__).parent.parent, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {
            "verify",
            "boundcheck_entry",
        }
        wheel.extractall(tmp_path / "site")

    def run(*args):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.run([sys.executable, *args], cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert str(tmp_path) in run("-c", "from verify.readers.files import bundled; print(bundled())").stdout
    listed = run("-m", "verify", "list").stdout
    assert all(name in listed for name in catalogue())
    assert run("-m", "verify", "report", "--only", "paths/lambert-bounds").returncode == 0
    assert (tmp_path / "reports" / "report.html").exists()
