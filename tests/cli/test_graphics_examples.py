"""The graphics examples, against the pictures in pictures/.

To renew one: build/examples/NAME --frames 20 --size 240x136 --count COUNT --png pictures/NAME.png
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, Weft

PICTURES = Path(__file__).parent / "pictures"
COUNTS = {"cube": 8, "particles": 20_000, "bunnymark": 200}


def lacking(what: str) -> None:
    required = "vulkan" in os.environ.get("WEFT_REQUIRE_DEVICES", "").split(",")
    (pytest.fail if required else pytest.skip)(f"there is no {what}")


def run(weft: Weft, name: str, *words: str, status: int = 0, display: str = "") -> str:
    """What an example prints to stderr, with the validation layer on."""
    program = PROGRAM.parent / "examples" / name
    if not program.exists():
        lacking(f"{program}, which needs GLFW and libpng")
    if '"vulkan:' not in weft("devices", "--json").stdout:
        lacking("vulkan device")
    unset = ("WEFT_DEVICE", "DISPLAY", "WAYLAND_DISPLAY")
    environment = {key: value for key, value in weft.environment.items() if key not in unset}
    if display:
        environment["DISPLAY"] = display
    result = subprocess.run(
        [program, *words],
        cwd=weft.folder,
        env={**environment, "WEFT_VULKAN_VALIDATE": "1"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == status, result.stderr
    assert "Vulkan validation: " not in result.stdout + result.stderr
    return result.stderr


def matches(actual: Path, reference: Path) -> bool:
    """Devices differ in where edges fall, in filtering and in the rounding of blends."""
    image = pytest.importorskip("PIL.Image")
    a, b = (np.asarray(image.open(file), int) for file in (actual, reference))
    error = np.abs(a - b).max(axis=2)
    return bool(error.mean() < 2 and (error > 24).mean() < 0.005)


@pytest.mark.parametrize("name", COUNTS)
def test_the_last_frame_matches_its_reference(weft: Weft, name: str) -> None:
    for frames, expected in (("20", True), ("10", False)):
        words = ["--size", "240x136", "--count", str(COUNTS[name]), "--png", "last.png"]
        run(weft, name, "--frames", frames, *words)
        assert matches(weft.folder / "last.png", PICTURES / f"{name}.png") == expected


@pytest.fixture
def display() -> Iterator[str]:
    """An X server of the test's own, which picks a free display and prints it when ready."""
    if not shutil.which("Xvfb"):
        lacking("Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-extension", "GLX", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()


def test_each_runs_in_a_window(weft: Weft, display: str) -> None:
    devices = json.loads(weft("devices", "--json").stdout)
    ids = [
        one["id"] for one in devices if one["id"].startswith("vulkan") and one["kind"] == "software"
    ]
    if not ids:
        pytest.skip("Xvfb serves only a software device")
    for name in COUNTS:
        words = ["--frames", "5", "--size", "160x90", "--count", "50", "--device", ids[0]]
        assert run(weft, name, *words, display=display) == ""


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--frames", "0"], 2, "--frames needs a whole number"),
        (["--size", "big"], 2, "--size needs WxH"),
        (["--png"], 2, "--png needs a value"),
        (["--fast"], 2, "no option '--fast'"),
        (["--frames", "1"], 1, "--png FILE needs none"),
        (["--device", "cpu", "--png", "a.png"], 1, "no graphics"),
        (["--size", "8x8", "--png", "absent/a.png"], 1, "cannot write 'absent/a.png'"),
    ],
)
def test_bad_input_is_named(weft: Weft, words: list[str], status: int, message: str) -> None:
    assert message in run(weft, "cube", *words, status=status)
    assert weft.files() == {}
