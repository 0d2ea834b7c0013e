"""Runs a page of the manual in an empty folder."""

import json
import os
import sys
from importlib.machinery import PathFinder
from shutil import which

import numpy as np
from conftest import BUILD, run
from snippets import ROOT, as_file, checked, snippets_of

PYTHON_PATH = [str(BUILD / "python"), *sys.path]


class Reader:
    """Someone who tries the blocks of a page, with Weft installed as `environment` says."""

    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = {**environment, "PYTHONPATH": PYTHON_PATH[0]}
        self.environment["PATH"] += os.pathsep + os.path.dirname(sys.executable)
        self.backends = {
            device["backend"] for device in json.loads(self.shell("weft devices --json"))
        }
        random = np.random.default_rng(1)
        for name in "ab":
            np.save(folder / f"{name}.npy", random.random((64, 64), np.float32))
        (folder / "examples").symlink_to(ROOT / "examples")
        (folder / "build").symlink_to(BUILD)

    def run(self, *words, status=0):
        return run(*words, folder=self.folder, environment=self.environment, status=status)

    def shell(self, script, status=0):
        return self.run("bash", "-e", "-o", "pipefail", "-c", script, status=status)

    def lacks(self, snippet):
        return [need for need in snippet.needs if not self.has(need)]

    def has(self, need):
        if need == "weft._core":
            return any((BUILD / "python" / "weft").glob("_core.*"))
        if need in ("cuda", "vulkan", "opencl", "hip", "metal", "d3d12"):
            return need in self.backends
        return bool(which(need) or PathFinder.find_spec(need, PYTHON_PATH))

    def save_files(self, page):
        for snippet in snippets_of(page):
            if snippet.file and "unchecked" not in snippet.marks:
                (self.folder / snippet.file).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / snippet.file).write_text(as_file(snippet))

    def follow(self, page):
        """Runs every block that can run here, and gives what the shell's blocks print."""

        def ready(language):
            return [snippet for snippet in checked(page, language) if not self.lacks(snippet)]

        self.save_files(page)
        for snippet in snippets_of(page):
            if snippet.language in ("wgsl", "glsl") and "unchecked" not in snippet.marks:
                name = snippet.file or f"line_{snippet.line}.{snippet.language}"
                (self.folder / name).write_text(snippet.code)
                self.run("weft", "check", name)
        printed = ""
        for snippet in ready("sh"):
            printed += self.shell(snippet.code, int(snippet.marks.get("status", 0)))
        if lines := [str(snippet.line) for snippet in ready("cpp")]:
            self.run(BUILD / "tests" / "manual_snippets", page.name, *lines)
        if scripts := [snippet.code for snippet in ready("python")]:
            (self.folder / "page.py").write_text("\n".join(scripts))
            self.run(sys.executable, "page.py")
        return printed
