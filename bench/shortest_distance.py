"""Times the example shortest_distance beside OpenFst, and says how far apart their results are.

    python3 bench/shortest_distance.py build/examples/shortest_distance FST.txt

OpenFst's programs must be on the PATH, and run with their default tolerance. Times are the best of
two runs.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(*command: str | Path) -> tuple[float, subprocess.CompletedProcess[str]]:
    runs = []
    for _ in range(2):
        start = time.perf_counter()
        result = subprocess.run(command, capture_output=True, text=True, check=True)
        runs.append((time.perf_counter() - start, result))
    return min(runs, key=lambda run: run[0])


def distances(output: str) -> list[float]:
    return [float(line.split()[1]) for line in output.splitlines()]


def main(example: str, text: str) -> None:
    for arc_type, flags in (("standard", []), ("log", ["--log"])):
        with tempfile.TemporaryDirectory() as folder:
            binary = Path(folder) / "graph.fst"
            options = ["--keep_state_numbering", f"--arc_type={arc_type}"]
            compiling, _ = timed("fstcompile", *options, text, binary)
            searching, theirs = timed("fstshortestdistance", binary)
        whole, ours = timed(example, *flags, text)
        _, steps = timed(example, "--time", *flags, text)
        pairs = zip(distances(ours.stdout), distances(theirs.stdout), strict=False)
        apart = max(abs(a - b) if a != b else 0 for a, b in pairs)
        print(f"{arc_type} arcs: the distances are at most {apart:.2g} apart")
        print(f"  fstcompile {compiling:.3f} s, fstshortestdistance {searching:.3f} s")
        print(f"  shortest_distance {whole:.3f} s ({'; '.join(steps.stderr.splitlines())})")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
