"""The cpu device: its compiler, cache, threads and schedules."""

import json

import numpy as np
import pytest
from conftest import Weft

RANDOM = np.random.default_rng(4)
TWO_KERNELS = ("eval", "sum(a - mean(a) + 1)", "a=f32[4]")


@pytest.fixture
def cpu(weft: Weft) -> Weft:
    weft.environment["WEFT_DEVICE"] = "cpu"
    return weft


def driver(cpu: Weft) -> str:
    devices = json.loads(cpu("devices", "--json").stdout)
    return next(str(device["driver"]) for device in devices if device["backend"] == "cpu")


@pytest.fixture
def compiled(cpu: Weft) -> Weft:
    if driver(cpu) == "interpreter":
        pytest.skip("there is no LLVM")
    return cpu


def test_without_llvm_kernels_are_interpreted_with_one_warning(cpu: Weft) -> None:
    cpu.environment |= {"WEFT_LLVM_LIBRARY": "absent.so", "WEFT_CACHE": "off"}
    result = cpu(*TWO_KERNELS)
    assert result.stdout == "4.0\n"
    assert result.stderr.count("\n") == 1
    assert "interpreted" in result.stderr
    assert driver(cpu) == "interpreter"


def test_cached_code_needs_no_llvm_and_is_kept_for_each_target(compiled: Weft) -> None:
    best = driver(compiled).split()[-1]
    compiled.environment["WEFT_CACHE_DIR"] = str(compiled.folder / "cache")
    assert compiled(*TWO_KERNELS).stderr == ""
    compiled.environment["WEFT_LLVM_LIBRARY"] = "absent.so"
    result = compiled(*TWO_KERNELS)
    assert (result.stdout, result.stderr) == ("4.0\n", "")
    if best.startswith("avx"):
        compiled.environment["WEFT_CPU_TARGET"] = "sse4"
        assert "interpreted" in compiled(*TWO_KERNELS).stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [("WEFT_THREADS", "0"), ("WEFT_THREADS", "2x"), ("WEFT_CPU_TARGET", "mmx")],
)
def test_a_bad_setting_is_named(cpu: Weft, name: str, value: str) -> None:
    cpu.environment[name] = value
    assert f"{name} is '{value}'" in cpu.refusal(*TWO_KERNELS, status=3)


@pytest.mark.parametrize(
    ("shape", "axis"),
    [
        ((200_003,), 0),
        ((3, 70_001), 1),
        ((70_001, 3), 0),
        ((70_001, 3), 1),
        ((4099, 37), 0),
        ((777, 1031), 0),
        ((301, 5003), 0),
        ((777, 1031), 1),
    ],
)
def test_blocked_reductions_are_right_and_the_same_on_any_threads(
    compiled: Weft, shape: tuple[int, ...], axis: int
) -> None:
    a = RANDOM.random(shape, dtype=np.float32)
    sums = []
    for threads in ("1", "5"):
        compiled.environment["WEFT_THREADS"] = threads
        sums.append(compiled.evaluate(f"sum(a, axis={axis})", a=a))
    assert sums[0].tobytes() == sums[1].tobytes()
    np.testing.assert_allclose(sums[0], a.sum(axis, dtype=np.float64), rtol=1e-6)
    ties = np.round(a * 3)
    assert np.array_equal(compiled.evaluate(f"argmax(a, axis={axis})", a=ties), ties.argmax(axis))


def test_every_half_float_converts_exactly_on_a_processor_that_cannot(compiled: Weft) -> None:
    if "neon" in driver(compiled):
        pytest.skip("this processor has the instructions")
    compiled.environment["WEFT_CPU_TARGET"] = "sse4"
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    singles = halves.astype(np.float32)
    np.testing.assert_array_equal(compiled.evaluate("astype(a, f32)", a=halves), singles)
    with np.errstate(all="ignore"):
        ties = np.append((singles[:-1] + singles[1:]) / 2, np.float32([65520, 1e-30]))
        near = np.concatenate([singles, ties, np.nextafter(ties, 0), np.nextafter(ties, 1e30)])
        expected = near.astype(np.float16)
    np.testing.assert_array_equal(compiled.evaluate("astype(a, f16)", a=near), expected)
