"""Run clang-tidy on every core, skipping the files that passed before with the same inputs.

Usage: tidy.py CLANG_TIDY BUILD_FOLDER STAMP_FOLDER FILE...
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).absolute().parent.parent
# Flags that bear on the build alone.
IGNORED_FLAGS = {"-c", "-Werror", "-Wno-stringop-overflow", "-Wno-error=maybe-uninitialized"}


@functools.cache
def digest_of(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


@functools.cache
def extra_arguments(compiler: str) -> list[str]:
    """What clang-tidy needs to read code that `compiler` builds."""
    # conda-forge's clang-tools lack stddef.h and its kin, so the compiler's stand in. Clang cannot
    # read GCC's SSE intrinsics, which libraries then leave out. Warnings are the build's to report.
    builtin = subprocess.check_output([compiler, "-print-file-name=include"], text=True).strip()
    return [f"--extra-arg={flag}" for flag in (f"-idirafter{builtin}", "-U__SSE2__", "-w")]


def for_clang(entry: dict[str, str]) -> dict[str, str]:
    """Drops g++'s own options, and its precompiled headers, which would hide a missing include."""
    flags = r" -W[a-z=-]*invalid-pch| -include (\S*|\"[^\"]*)cmake_pch\.hxx\"?"
    flags += r"| -fvect-cost-model=\w+| -funswitch-loops"
    return entry | {"command": re.sub(flags, "", entry["command"])}


def compiler_arguments(command: str) -> list[str]:
    """The words of a compile command, less those that name its output."""
    words = shlex.split(command)
    output = words.index("-o")
    return [word for word in words[:output] + words[output + 2 :] if word not in IGNORED_FLAGS]


@dataclass
class Tidy:
    program: str
    version: str
    database: Path  # The folder of compile_commands.json.
    stamps: Path

    def stamp_of(self, entry: dict[str, str]) -> Path | None:
        """A name for all that decides the file's result, wherever the checkout is."""
        arguments = compiler_arguments(entry["command"])
        listing = subprocess.run(
            [*arguments, "-M"], cwd=entry["directory"], capture_output=True, text=True, check=False
        )
        if listing.returncode != 0:
            return None
        inputs = shlex.split(listing.stdout.replace("\\\n", " "))[1:]
        configs = (folder / ".clang-tidy" for folder in Path(entry["file"]).parents)
        inputs += [str(config) for config in configs if config.exists()]
        digests = [digest_of(os.path.join(entry["directory"], file)) for file in inputs]
        key = "\n".join([self.version, *arguments, *digests]).replace(str(ROOT), "")
        return self.stamps / hashlib.sha256(key.encode()).hexdigest()

    def check(self, entry: dict[str, str]) -> str:
        """Check one file, and return "unchanged", "passed" or "failed"."""
        stamp = self.stamp_of(entry)
        if stamp and stamp.exists():
            return "unchanged"
        command = [self.program, "-p", str(self.database), "--quiet", entry["file"]]
        command += extra_arguments(shlex.split(entry["command"])[0])
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
            return "failed"
        if stamp:
            stamp.touch()
        return "passed"


def main() -> int:
    program, build, stamps, *files = sys.argv[1:]
    about = subprocess.check_output([program, "--version"], text=True)
    version = next(line for line in about.splitlines() if "version" in line)
    tidy = Tidy(program, version, Path(build) / "tidy", Path(stamps))
    tidy.database.mkdir(exist_ok=True)
    tidy.stamps.mkdir(parents=True, exist_ok=True)

    commands = json.loads((Path(build) / "compile_commands.json").read_text())
    database = [for_clang(entry) for entry in commands]
    (tidy.database / "compile_commands.json").write_text(json.dumps(database))
    entries = {Path(entry["file"]).resolve(): entry for entry in database}
    sources = [Path(file).resolve() for file in files if file.endswith(".cpp")]
    for source in sources:
        if source not in entries:
            print(f"clang-tidy: skipping {source}, which this configuration does not build")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(tidy.check, (entries[s] for s in sources if s in entries)))

    counts = (f"{results.count(kind)} {kind}" for kind in ("passed", "unchanged", "failed"))
    print("clang-tidy files: " + ", ".join(counts))
    return 1 if "failed" in results else 0


if __name__ == "__main__":
    sys.exit(main())
