"""Measure what it takes to refuse input past a limit, and how cost grows below the limits.

Usage: check_limits.py PROGRAM [NAME_PART]

Each run has 2 GiB of address space. Times are of the processor, so other work hardly moves them.
"""

import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from limit_inputs import GROWING, PAST_LIMITS, Input

ADDRESS_SPACE = 2 << 30
REFUSAL_SECONDS = 1.0
# For ten times the input. A quadratic cost gives 100; outgrowing the caches, about 25.
MOST_GROWTH = 40.0
# Costs under these are noise.
LEAST_SECONDS, LEAST_MEBIBYTES = 0.02, 4.0


@dataclass
class Run:
    status: int
    seconds: float
    mebibytes: float
    message: str


def confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def run(program: Path, given: Input) -> Run:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, contents in given.files.items():
            (folder / file).write_bytes(contents)
        # GNU time, since a child of this process would start with its peak memory.
        result = subprocess.run(
            ["/usr/bin/time", "--output=usage", "--format=%U %S %M", program, *given.words],
            cwd=folder,
            env={**os.environ, "WEFT_DEVICE": "check", "WEFT_CACHE": "off"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=confine,
            check=False,
        )
        user, system, peak = map(float, (folder / "usage").read_text().split()[-3:])
    return Run(
        result.returncode, user + system, peak / 1024, result.stderr.decode(errors="replace")
    )


def is_refused(program: Path, name: str) -> bool:
    make, word = PAST_LIMITS[name]
    result = run(program, make())
    named = result.status == 1 and word in result.message
    fault = "" if named else f"status {result.status}: {result.message[:200]!r}"
    fault = fault or ("too slow" if result.seconds > REFUSAL_SECONDS else "")
    print(f"{name:44} {result.seconds:6.2f} s {result.mebibytes:6.0f} MiB  {fault}", flush=True)
    return not fault


def grows_evenly(program: Path, name: str) -> bool:
    make, count = GROWING[name]
    least, small, large = (run(program, make(n)) for n in (1, count // 10, count))
    time = (large.seconds - least.seconds) / max(small.seconds - least.seconds, LEAST_SECONDS)
    memory = (large.mebibytes - least.mebibytes) / max(
        small.mebibytes - least.mebibytes, LEAST_MEBIBYTES
    )
    failure = next((one for one in (least, small, large) if one.status != 0), None)
    fault = f"status {failure.status}: {failure.message[:200]!r}" if failure else ""
    fault = fault or ("grows too fast" if max(time, memory) > MOST_GROWTH else "")
    figures = f"{large.seconds:6.2f} s {large.mebibytes:6.0f} MiB {time:5.1f}x {memory:5.1f}x"
    print(f"{name:36} {count:7} {figures}  {fault}", flush=True)
    return not fault


def main() -> int:
    program, part = Path(sys.argv[1]).resolve(), "".join(sys.argv[2:])
    print("Past a limit")
    results = [is_refused(program, name) for name in PAST_LIMITS if part in name]
    print("\nBelow the limits, with the growth in time and memory from a tenth of the input")
    results += [grows_evenly(program, name) for name in GROWING if part in name]
    print(f"\n{results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
