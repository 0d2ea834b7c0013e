"""Only src/base/ calls POSIX. `./dev test --full wine` proves that; this notices early."""

import re
from pathlib import Path

from conftest import ROOT

HEADERS = r"dirent|dlfcn|fcntl|poll|pthread|pwd|sched|signal|spawn|strings|termios|unistd|sys/\w+"
# What the C++ headers declare as well, on Linux but not on Windows.
FUNCTIONS = "aligned_alloc|localtime_r|memmem|mkdtemp|posix_memalign|realpath|setenv|unsetenv"
POSIX = re.compile(rf"^#include <(?:{HEADERS})\.h>|\b(?:{FUNCTIONS})\(", re.MULTILINE)


def test_posix_is_used_only_in_the_base_layer() -> None:
    users = {
        file.relative_to(ROOT)
        for folder in ["cli", "include", "src"]
        for file in (ROOT / folder).rglob("*.[ch]pp")
        if POSIX.search(file.read_text())
    }
    assert Path("src/base/posix/file.cpp") in users
    assert [file for file in users if not file.is_relative_to("src/base")] == []
