"""Tests of the package `weft` that Python finds, such as with PYTHONPATH=build/python."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest

import weft

ROOT = Path(__file__).resolve().parents[2]

SCALE = """
var<storage, read_write> x: array<f32>;
var<uniform> gain: f32;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&x) { x[id.x] *= gain; }
}"""


def open_or_skip(kind: str) -> weft.Device:
    try:
        return weft.Device(kind)
    except weft.DeviceError:
        required = os.environ.get("WEFT_REQUIRE_DEVICES", "").split(",")
        return (pytest.fail if kind in required else pytest.skip)(f"no {kind} device")


@pytest.fixture(autouse=True)
def on_the_cpu() -> Iterator[None]:
    weft.set_default_device("cpu")
    yield
    weft.set_default_device(None)


@pytest.fixture(params=["cpu", "cuda", "vulkan"])
def device(request: pytest.FixtureRequest, on_the_cpu: None) -> weft.Device:
    """Runs a test once with each kind of device as the default."""
    weft.set_default_device(open_or_skip(request.param))
    return weft.default_device()


def assert_same(actual: object, expected: object) -> None:
    np.testing.assert_array_equal(np.asarray(actual), expected, strict=True)


def python(*words: str | Path, **environment: str) -> subprocess.CompletedProcess:
    """Run another interpreter, which must succeed."""
    result = subprocess.run(
        [sys.executable, *words],
        capture_output=True,
        text=True,
        timeout=300,
        env={**os.environ, "WEFT_DEVICE": "cpu", **environment},
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result
