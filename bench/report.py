#!/usr/bin/env python3
"""The GPU report: conformance and speed, from binaries that may be built on another machine.

  bench/report bundle DIR     builds, and gathers all that the report needs in DIR
  DIR/report [-o OUT]         runs it there, with no network, and writes into OUT:
                              report.md, bench.json, devices.json and conform.txt

The status is 1 if a result was wrong. A missed speed target shows in the table alone.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from table import table

HERE = Path(__file__).resolve().parent
Row = dict[str, Any]


def bundle(folder: Path) -> None:
    root = HERE.parent
    build = root / "build"
    if not (root / "CMakeLists.txt").exists():
        sys.exit("report: a bundle is made from the source tree")
    if not (build / "CMakeCache.txt").exists():
        subprocess.run(["cmake", "-S", root, "-B", build], check=True)
    programs = {"weft_program": "weft"}
    if "WEFT_NVCC:FILEPATH=/" in (build / "CMakeCache.txt").read_text():
        programs["weft_cuda_peer"] = "cuda_peer"
    else:
        print("report: no nvcc was found, so the CUDA C++ peers are left out", file=sys.stderr)
    cache = (build / "CMakeCache.txt").read_text()
    if "WEFT_VULKAN:BOOL=ON" in cache:
        programs["weft_vulkan_peer"] = "vulkan_peer"
    wgpu = cache.partition("WEFT_WGPU_NATIVE:PATH=")[2].partition("\n")[0]
    if wgpu:
        programs["weft_wgpu_peer"] = "wgpu_peer"
    jobs = str(os.cpu_count() or 1)
    subprocess.run(["cmake", "--build", build, "-j", jobs, "--target", *programs], check=True)

    folder.mkdir(parents=True, exist_ok=True)
    for name in programs.values():
        subprocess.run(["strip", "-o", folder / name, build / name], check=True)
    if wgpu:
        shutil.copy(Path(wgpu) / "libwgpu_native-release.so", folder)
    for peer in HERE.glob("peers/*.py"):
        shutil.copy(peer, folder)
    shutil.copy(HERE / "table.py", folder)
    shutil.copy(HERE / "report.py", folder / "report")
    print(f"Copy {folder} to the GPU machine, and run ./report in it.")


def run_weft(arguments: list[str], output: Path, seconds: float) -> bool:
    """Runs the command with its results going to `output`, and says whether it succeeded."""
    program = HERE / "weft" if (HERE / "weft").exists() else HERE.parent / "build/weft"
    start = time.monotonic()
    # An empty cache makes the suite compile every kernel, and leaves the user's own alone.
    with output.open("w") as file, tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "WEFT_CACHE_DIR": cache}
        try:
            status = subprocess.run(
                [program, *arguments], stdout=file, env=environment, timeout=seconds, check=False
            ).returncode
        except subprocess.TimeoutExpired:
            print(f"report: weft {arguments[0]} was stopped after {seconds} s", file=sys.stderr)
            return False
    elapsed = time.monotonic() - start
    print(f"report: weft {arguments[0]}: status {status} in {elapsed:.0f} s", file=sys.stderr)
    return status == 0


def start_imports() -> list[subprocess.Popen[bytes]]:
    """Brings the peers' files into memory, which takes long on a fresh machine. It uses no GPU."""
    return [
        subprocess.Popen([sys.executable, "-c", f"import {modules}"], stderr=subprocess.DEVNULL)
        for modules in ("torch._inductor.compile_fx, triton", "jax.numpy", "cupyx.scipy.special")
    ]


def load_list(path: Path) -> list[Row]:
    try:
        return list(json.loads(path.read_text()))
    except json.JSONDecodeError:
        return []


def markdown(device: Row, conformance: str, rows: list[Row]) -> str:
    versions = {peer["name"]: peer["version"] for row in rows for peer in row.get("peers", [])}
    notes = [f"`{row['name']}`: {row['error']}" for row in rows if "error" in row]
    notes += dict.fromkeys(reason for row in rows for reason in row.get("unavailable", []))
    lines = [
        f"- Hardware: {device['name']}, {device['memory_bytes'] / 2**30:.0f} GiB",
        f"- Driver: {device.get('driver') or 'none'}",
        f"- Peers: {', '.join(f'{name} {text}' for name, text in versions.items()) or 'none'}",
        f"- Conformance: {conformance}",
        "",
        table(rows),
    ]
    if notes:
        lines += ["", "Not measured:", "", *(f"- {note}" for note in notes)]
    return "\n".join(lines) + "\n"


def report(out: Path, device_id: str, row_filter: str) -> int:
    out.mkdir(parents=True, exist_ok=True)
    run_weft(["devices", "--json"], out / "devices.json", 60)
    devices = [d for d in load_list(out / "devices.json") if device_id in (d["id"], d["backend"])]
    if not devices:
        print(f"report: there is no device {device_id}; `weft devices` says why", file=sys.stderr)
        return 3

    imports = start_imports() if devices[0]["backend"] == "cuda" else []
    conforms = run_weft(["conform", "--device", device_id], out / "conform.txt", 120)
    for process in imports:
        process.wait()
    lines = (out / "conform.txt").read_text().splitlines()
    totals = lines.pop() if lines and lines[-1].endswith(" skipped") else "did not finish"
    print("\n".join([*lines[:40], totals]), flush=True)

    bench = ["bench", *([row_filter] if row_filter else []), "--device", device_id, "--json"]
    right = run_weft(bench, out / "bench.json", 1500)
    text = markdown(devices[0], totals, load_list(out / "bench.json"))
    (out / "report.md").write_text(text)
    print(text)
    return 0 if conforms and right else 1


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-o", "--out", type=Path, default=Path("weft-report"))
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--filter", default="", help="measure only the rows that contain this")
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("bundle").add_argument("folder", type=Path, metavar="DIR")
    options = parser.parse_args()
    try:
        if options.action == "bundle":
            bundle(options.folder)
            return 0
        return report(options.out, options.device, options.filter)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"report: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
