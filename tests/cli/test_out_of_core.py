"""Expressions on files that are larger than --memory."""

import itertools
import json
import os
import pty
import subprocess
import sys
from typing import Any

import numpy as np
import pytest
from conftest import PROGRAM, Weft, assert_agrees

LIMIT = 48 << 10
RANDOM = np.random.default_rng(6)
A = RANDOM.standard_normal((7, 61, 53)).astype(np.float32)
B = RANDOM.standard_normal((7, 61, 53)).astype(np.float32)
WIDE = A.astype(np.float64)


def streamed(weft: Weft, expression: str, **values: Any) -> np.ndarray:
    words = ["eval", expression, *weft.values(**values), "-o", "result.npy"]
    told = weft(*words, "--memory", str(LIMIT), "--explain").stderr
    assert "job 'array'" in told
    assert int(told.splitlines()[-1].removeprefix("peak device bytes: ")) <= LIMIT
    return weft.load("result.npy")


def softmax(x: np.ndarray, axis: int) -> np.ndarray:
    return np.exp(x) / np.exp(x).sum(axis, keepdims=True)


CASES = {
    "a * b + 1": A * B + 1,
    "a[::-1, 1:, ::2] - b[:, :-1, ::-2] * b[0, 0, 0]": A[::-1, 1:, ::2]
    - B[:, :-1, ::-2] * B[0, 0, 0],
    "transpose(a) + b[:, 0, 0]": A.T + B[:, 0, 0],
    "reshape(a, -1) + arange(22631)": A.ravel() + np.arange(A.size),
    "take(b[0, 0] + 0, astype(abs(a) * 9, i32) % 53)": B[0, 0][(abs(A) * 9).astype(np.int32) % 53],
    "sum((a - b)**2)": np.float32(((WIDE - B) ** 2).sum()),
    "sum(a, axis=0)": WIDE.sum(0).astype(np.float32),
    "sum(a, axis=2)": WIDE.sum(2).astype(np.float32),
    "mean(a + 1, axis=(0, 1))": (WIDE + 1).mean((0, 1)).astype(np.float32),
    "max(transpose(a), axis=1)": A.T.max(1),
    "argmax(a)": A.argmax(),
    "argmin(reshape(a, (-1, 7)), axis=0)": A.reshape(-1, 7).argmin(0),
    "sum(a > 0)": (A > 0).sum(),
    "all(a < 3)": (A < 3).all(),
    "logsumexp(a)": np.float32(np.log(np.exp(WIDE).sum())),
    "(a - mean(a)) / std(a)": ((WIDE - WIDE.mean()) / WIDE.std()).astype(np.float32),
    "var(a, axis=0) + sum(b * a, axis=0)": (WIDE.var(0) + (WIDE * B).sum(0)).astype(np.float32),
    "softmax(a, axis=2)": softmax(WIDE, 2).astype(np.float32),
    "softmax(a, axis=0)": softmax(WIDE, 0).astype(np.float32),
}


@pytest.mark.parametrize("expression", CASES)
def test_a_streamed_expression_agrees_with_numpy(weft: Weft, expression: str) -> None:
    assert_agrees(streamed(weft, expression, a=A, b=B), CASES[expression])


def test_files_in_any_order_and_type_are_streamed(weft: Weft) -> None:
    swapped = np.asfortranarray(A).astype(">f4")
    assert_agrees(streamed(weft, "a + a * sum(a * 0)", a=swapped), A)
    halves = np.ones(60_000, np.float16)
    assert streamed(weft, "mean(a * 9)", a=halves) == np.float16(9)
    waves = (A + 1j * B).astype(np.complex64)
    assert_agrees(streamed(weft, "mean(a + 1)", a=waves), np.complex64((WIDE + 1j * B + 1).mean()))


def test_the_first_nan_or_winner_is_found_across_tiles(weft: Weft) -> None:
    values = np.zeros(40_000, np.float32)
    values[[17_001, 39_000]] = 5
    assert streamed(weft, "argmax(a)", a=values) == 17_001
    values[[23_456, 38_000]] = np.nan
    assert streamed(weft, "argmax(a)", a=values) == 23_456
    assert np.isnan(streamed(weft, "min(a)", a=values))


def test_what_cannot_be_streamed_names_the_limit(weft: Weft) -> None:
    words = ["eval", "sort(a)", *weft.values(a=A), "-o", "result.npy", "--memory", str(LIMIT)]
    assert str(LIMIT) in weft.refusal(*words)
    assert "result.npy" not in weft.files()


# A child's peak starts at its parent's, so the parent must be small.
PEAK_OF_CHILD = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


@pytest.mark.skipif("TSAN_OPTIONS" in os.environ, reason="ThreadSanitizer keeps its shadow memory")
def test_host_memory_is_flat_when_the_input_grows_tenfold(weft: Weft) -> None:
    def resident_megabytes(count: int) -> float:
        np.lib.format.open_memmap(weft.folder / "a.npy", "w+", np.float32, (count,)).flush()
        words = ["eval", "a - max(a)", "a=a.npy", "-o", "b.npy", "--memory=4M", "--device=cpu"]
        # AddressSanitizer would hold on to what is freed.
        environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}
        command = [sys.executable, "-S", "-c", PEAK_OF_CHILD, PROGRAM, *words]
        return int(subprocess.check_output(command, cwd=weft.folder, env=environment)) / 1024

    for count in (4_000_000, 40_000_000):
        resident_megabytes(count)  # Compiles the kernels, which loads a large compiler.
    assert resident_megabytes(40_000_000) < resident_megabytes(4_000_000) + 30


def test_a_bar_shows_on_a_terminal_only(weft: Weft) -> None:
    words = ["eval", "sum(a)", *weft.values(a=A), "--memory", str(LIMIT)]
    assert "%" not in weft(*words).stderr
    ours, theirs = pty.openpty()
    subprocess.run([PROGRAM, *words], cwd=weft.folder, env=weft.environment, stderr=theirs)
    assert b"pass 1 [#" in os.read(ours, 4096)


def test_a_trace_has_slices_that_do_not_overlap_in_a_lane(weft: Weft) -> None:
    weft("eval", "sum(a)", *weft.values(a=A), "--memory", str(LIMIT), "--trace", "trace.json")
    events = json.loads(weft.files()["trace.json"])["traceEvents"]
    slices = sorted((e["tid"], e["ts"], e["dur"], e["name"]) for e in events if e["ph"] == "X")
    assert {"encode", "compute", "decode"} <= {name for *_, name in slices}
    for (lane, start, length, _), (next_lane, next_start, *_) in itertools.pairwise(slices):
        assert lane != next_lane or start + length <= next_start
