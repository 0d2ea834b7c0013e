"""Compiles every WGSL file under some folders, and checks the results with other tools.

    python3 scripts/check_corpus.py [--program build/weft] FOLDER...

Each entry point must give SPIR-V that spirv-val accepts for Vulkan 1.2, and each compute kernel on
buffers alone must give CUDA that NVRTC accepts. A file may be refused only for a reason that
corpus_refusals.json gives: the section of the specification, the end of the file's path, and a part
of the message. The status is 1 on any other fault.
"""

import argparse
import ctypes
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SKIPPED = re.compile(r"^\d+-|issue|regression|fuzz")
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
ENTRY = re.compile(r"@\s*(compute|vertex|fragment)\b.*?\bfn\s+(\w+)", re.DOTALL)
NO_DEFAULT = re.compile(r"the override '(\w+)' has no default")


class CorpusError(Exception):
    """A shader that Weft, or a tool after it, does not take."""


class Nvrtc:
    """NVIDIA's compiler, which needs no GPU. It is looked for where Weft looks for it."""

    def __init__(self) -> None:
        roots = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda"]
        folders = [""] + [f"{root}/{lib}/" for root in roots if root for lib in ("lib64", "lib")]
        paths = [f"{folder}libnvrtc.so.{major}" for major in (13, 12) for folder in folders]
        for path in [os.environ["WEFT_NVRTC"]] if "WEFT_NVRTC" in os.environ else paths:
            try:
                self.library = ctypes.CDLL(path)
            except OSError:
                continue
            for companion in Path(path).parent.glob("libnvrtc-builtins.so.*.*"):
                ctypes.CDLL(str(companion))
            return
        sys.exit("NVRTC was not found; name it in WEFT_NVRTC, or pass --no-cuda")

    def compile(self, source: bytes) -> None:
        api = self.library
        unit = ctypes.c_void_p()
        api.nvrtcCreateProgram(ctypes.byref(unit), source, b"kernel.cu", 0, None, None)
        flags = (ctypes.c_char_p * 2)(b"--gpu-architecture=sm_90", b"--std=c++17")
        status = api.nvrtcCompileProgram(unit, len(flags), flags)
        size = ctypes.c_size_t()
        api.nvrtcGetProgramLogSize(unit, ctypes.byref(size))
        log = ctypes.create_string_buffer(size.value + 1)
        api.nvrtcGetProgramLog(unit, log)
        api.nvrtcDestroyProgram(ctypes.byref(unit))
        if status != 0:
            raise CorpusError(f"NVRTC: {log.value.decode()}")


def run(*command: str | Path) -> subprocess.CompletedProcess[bytes]:
    try:
        result = subprocess.run(command, capture_output=True, timeout=120, check=False)
    except subprocess.TimeoutExpired as error:
        raise CorpusError(str(error)) from error
    if result.returncode != 0:
        raise CorpusError(result.stderr.decode(errors="replace") or f"status {result.returncode}")
    return result


@dataclass
class Corpus:
    """Checks files, and counts what came of them."""

    program: Path
    nvrtc: Nvrtc | None
    scratch: Path
    counts: Counter[str] = field(default_factory=Counter)
    milliseconds: dict[str, float] = field(default_factory=dict)

    def compile(self, file: Path, *options: str) -> subprocess.CompletedProcess[bytes]:
        """An override that has no default gets the value 1."""
        values: list[str] = []
        while True:
            try:
                return run(self.program, "compile", file, *values, *options)
            except CorpusError as error:
                missing = NO_DEFAULT.search(str(error))
                if not missing or f"{missing[1]}=1" in values:
                    raise
                values.append(f"{missing[1]}=1")

    def check_entry(self, file: Path, stage: str, entry: str) -> None:
        module = self.scratch / "module.spv"
        result = self.compile(file, "--entry", entry, "--to", "spirv", "--time", "-o", str(module))
        run("spirv-val", "--target-env", "vulkan1.2", module)
        self.milliseconds[f"{entry} in {file}"] = float(result.stderr.split()[-2])
        self.counts[f"{stage} entry points with valid SPIR-V"] += 1
        if stage != "compute" or self.nvrtc is None:
            return
        try:
            source = self.compile(file, "--entry", entry, "--to", "cuda").stdout
        except CorpusError as error:
            if re.search(r"uses '\w+', a (texture|sampler)", str(error)):
                return
            raise
        self.nvrtc.compile(source)
        self.counts["kernels on buffers alone that NVRTC accepts"] += 1

    def check_file(self, file: Path) -> None:
        run(self.program, "check", file)
        entries = ENTRY.findall(COMMENT.sub("", file.read_text(encoding="utf-8")))
        for stage, entry in entries:
            self.check_entry(file, stage, entry)
        self.counts["files compiled" if entries else "valid files with no entry point"] += 1


def excuse_for(file: Path, message: str) -> dict[str, str] | None:
    for refusal in json.loads(Path(__file__).with_name("corpus_refusals.json").read_text()):
        for name, text in refusal["files"].items():
            if file.match(name) and text in message:
                return {"kind": refusal["kind"], "rule": refusal["rule"]}
    return None


def check_folder(corpus: Corpus, folder: Path) -> None:
    for file in sorted(folder.rglob("*.wgsl")):
        if SKIPPED.search(file.name):
            corpus.counts["files skipped by name"] += 1
            continue
        try:
            corpus.check_file(file)
        except CorpusError as error:
            first_line = str(error).splitlines()[0]
            if excuse := excuse_for(file, first_line):
                corpus.counts[f"files refused as {excuse['kind']}"] += 1
                print(f"refused {first_line}\n  {excuse['rule']}")
            else:
                corpus.counts["faults"] += 1
                print(f"FAULT in {file}\n{error}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "weft")
    parser.add_argument("--no-cuda", action="store_true", help="check only the SPIR-V")
    arguments = parser.parse_args()
    for tool in (str(arguments.program), "spirv-val"):
        if shutil.which(tool) is None:
            parser.error(f"{tool} was not found")
    for folder in arguments.folders:
        if not any(folder.rglob("*.wgsl")):
            parser.error(f"there is no .wgsl file under {folder}")
    nvrtc = None if arguments.no_cuda else Nvrtc()
    faults = 0
    times: dict[str, float] = {}
    for folder in arguments.folders:
        with tempfile.TemporaryDirectory() as scratch:
            corpus = Corpus(arguments.program, nvrtc, Path(scratch), milliseconds=times)
            check_folder(corpus, folder)
        print(f"{folder}:")
        for what, count in sorted(corpus.counts.items()):
            print(f"{count:6} {what}")
        faults += corpus.counts["faults"]
    if times:
        print(f"WGSL to SPIR-V, of {len(times)} entry points:", end=" ")
        slowest = max(times, key=times.__getitem__)
        print(f"median {statistics.median(times.values()):.3f} ms,", end=" ")
        print(f"slowest {times[slowest]:.3f} ms ({slowest})")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
