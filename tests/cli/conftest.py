"""Runs the real program: WEFT_PROGRAM (default build/weft) on WEFT_DEVICE (default check).

Each test has a folder of its own, so the tests can run side by side with pytest-xdist.
"""

import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("WEFT_PROGRAM") or ROOT / "build" / "weft").resolve()
DEVICE = os.environ.get("WEFT_DEVICE") or "check"


class Weft:
    """The program, in a folder for its inputs and outputs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = {**os.environ, "WEFT_DEVICE": DEVICE}

    def __call__(
        self, *words: str, status: int = 0, program: Path = PROGRAM, **options: Any
    ) -> subprocess.CompletedProcess:
        """Run with these arguments, and check the exit status."""
        options = {"stdout": subprocess.PIPE, "text": True, **options}
        result = subprocess.run(
            [program, *words],
            cwd=self.folder,
            env=self.environment,
            stderr=subprocess.PIPE,
            timeout=300,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    def example(self, name: str, *words: str, status: int = 0) -> subprocess.CompletedProcess:
        """Run one of the examples in the same way."""
        program = PROGRAM.parent / "examples" / name
        if not program.exists():
            pytest.skip("the examples are not built")
        return self(*words, status=status, program=program)

    def require(self, kind: str) -> None:
        """Skip the test without a device of this kind, or fail it if the device is required."""
        if f'"{kind}:' not in self("devices", "--json").stdout:
            required = os.environ.get("WEFT_REQUIRE_DEVICES", "").split(",")
            (pytest.fail if kind in required else pytest.skip)(f"no {kind} device")

    def refusal(self, *words: str, status: int = 1) -> str:
        """The message of a command that must fail and print no result."""
        result = self(*words, status=status)
        assert result.stdout == ""
        return result.stderr

    def values(self, **values: Any) -> list[str]:
        """NAME=VALUE words, with each array saved as NAME.npy."""
        words = []
        for name, value in values.items():
            if isinstance(value, np.ndarray):
                np.save(self.folder / f"{name}.npy", value)
                value = f"{name}.npy"
            words.append(f"{name}={value}")
        return words

    def evaluate(self, expression: str, **values: Any) -> np.ndarray:
        self("eval", expression, *self.values(**values), "-o", "result.npy")
        return self.load("result.npy")

    def write(self, name: str, contents: str | bytes) -> str:
        data = contents.encode() if isinstance(contents, str) else contents
        (self.folder / name).write_bytes(data)
        return name

    def load(self, name: str) -> np.ndarray:
        return np.load(self.folder / name)

    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}


@pytest.fixture
def weft(tmp_path: Path) -> Weft:
    return Weft(tmp_path)


@pytest.fixture(params=["check", "cpu", "cuda", "vulkan"])
def each_device(weft: Weft, request: pytest.FixtureRequest) -> str:
    """Runs a test once with `weft` on each kind of device, and gives the kind."""
    weft.require(request.param)
    weft.environment["WEFT_DEVICE"] = request.param
    return request.param


def assert_agrees(actual: np.ndarray, expected: Any, ulps: int = 8) -> None:
    """Same type, same shape, and the same values: floats to within `ulps` of the largest."""
    expected = np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual, expected)
        return
    largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
    tolerance = ulps * float(np.finfo(expected.dtype).eps) * largest
    wide = np.promote_types(expected.dtype, np.float64)
    np.testing.assert_allclose(actual.astype(wide), expected.astype(wide), rtol=0, atol=tolerance)
