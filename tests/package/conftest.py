"""Installs the build folder WEFT_BUILD (default build/), and uses it as a newcomer would."""

import os
import subprocess
from pathlib import Path

import pytest
from snippets import ROOT

BUILD = Path(os.environ.get("WEFT_BUILD") or ROOT / "build").resolve()


def run(*words, folder=None, environment=None, status=0):
    """The output of a command that must end with `status`."""
    result = subprocess.run(
        words, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == status, f"{words}\n{result.stdout}{result.stderr}"
    return result.stdout


def environment_of(prefix):
    """The variables with which a shell, CMake and pkg-config find what is in `prefix`."""
    return {
        **os.environ,
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "CMAKE_PREFIX_PATH": str(prefix),
        "PKG_CONFIG_PATH": str(next(prefix.rglob("weft.pc")).parent),
    }


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that has since been moved."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--strip", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")
