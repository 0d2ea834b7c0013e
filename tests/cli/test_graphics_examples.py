"""The graphics examples, against the pictures in pictures/.

To renew one: build/examples/NAME --frames 20 --size 240x136 --count COUNT --png pictures/NAME.png
"""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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
    weft.require("vulkan")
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


@contextmanager
def running(command: list, **options: Any) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def eventually(holds: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + 60
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True


def software(weft: Weft) -> str:
    """The id of lavapipe, since a server with no screen serves no GPU."""
    for device in json.loads(weft("devices", "--json").stdout):
        if (device["backend"], device["kind"]) == ("vulkan", "software"):
            return device["id"]
    pytest.skip("there is no software Vulkan device")


def test_each_runs_in_an_x11_window(weft: Weft) -> None:
    if not shutil.which("Xvfb"):
        lacking("Xvfb")
    words = ["--frames", "5", "--size", "160x90", "--count", "50", "--device", software(weft)]
    # The server picks a display that is free, and prints its number when it is ready.
    xvfb = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-extension", "GLX", "-noreset"]
    with running(xvfb, stdout=subprocess.PIPE, text=True) as server:
        number = int(server.stdout.readline())
        for name in COUNTS:
            assert run(weft, name, *words, display=f":{number}") == ""


@pytest.mark.skipif("WEFT_WAYLAND_GLFW" not in os.environ, reason="run ./dev test --full wayland")
def test_a_wayland_window_shows_the_cube_turning(weft: Weft) -> None:
    image = pytest.importorskip("PIL.Image")
    environment = {
        **weft.environment,
        "XDG_RUNTIME_DIR": str(weft.folder),
        "WAYLAND_DISPLAY": "w",
        "LD_LIBRARY_PATH": os.environ["WEFT_WAYLAND_GLFW"],
        "WEFT_VULKAN_VALIDATE": "1",
    }
    options = {"cwd": weft.folder, "env": environment}
    weston = ["weston", "--backend=headless-backend.so", "--use-pixman", "--no-config", "--debug"]
    weston += ["--socket=w", "--width=480", "--height=360"]
    cube = [PROGRAM.parent / "examples" / "cube", "--size", "240x136", "--device", software(weft)]
    backdrop = np.asarray(image.open(PICTURES / "cube.png"))[0, 0]
    seen = set()

    def has_turned() -> bool:
        """Finds the window by its backdrop, and in its middle the cube's orange and blue."""
        subprocess.run(["weston-screenshooter"], timeout=60, check=True, **options)
        (file,) = weft.folder.glob("*.png")
        screen = np.asarray(image.open(file).convert("RGB"), int)
        file.unlink()
        is_backdrop = (screen == backdrop).all(axis=2)
        rows, columns = (np.flatnonzero(is_backdrop.sum(axis=axis) > 20) for axis in (1, 0))
        if (len(rows), len(columns)) == (136, 240):
            middle = screen[rows[48:88]][:, columns[100:140]]
            warmth = middle[..., 0] - middle[..., 2]
            assert warmth.min() < -20 < 20 < warmth.max()
            seen.add(middle.tobytes())
        return len(seen) >= 3

    with running(weston, **options):
        assert eventually((weft.folder / "w").exists)
        with running(cube, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as program:
            assert eventually(has_turned)
            program.terminate()
            assert program.communicate()[0] == b""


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
